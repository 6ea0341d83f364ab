//! The loads that size an axle's parts, also where its file names no cases.

use input::{Document, Error};
use suspension::file::DesignCase;
use suspension::{DesignLoads, LoadCase};
use vehicle::HandlingOptions;

use crate::design::Model;

impl Model {
    /// The loads of the axle with this index, in the cases under its `[loads]`. If it has none, an axle
    /// alone takes a 3 g bump, and braking and cornering at a friction of one with the load transfer
    /// of a usual car. A car's axle takes the car's own limits, and that bump.
    pub fn loads(&self, axle: usize) -> Result<DesignLoads, Error> {
        let mut suspension =
            self.axles().get(axle).ok_or(Error::new("there is no such axle"))?.clone();
        if suspension.to_file()?.loads.is_empty() {
            let weighing = |vertical| DesignCase {
                vertical_g: Some(vertical),
                travel_mm: Some(0.0),
                ..DesignCase::default()
            };
            let mut cases = match self {
                Self::Car(car) => {
                    car.handling(HandlingOptions::default())?.load_cases[axle].clone()
                }
                // The right wheel is the outer one, so the road pushes it to the left.
                Self::Axle(_) => [
                    ("braking".into(), DesignCase { longitudinal_g: Some(1.5), ..weighing(1.5) }),
                    ("cornering".into(), DesignCase { lateral_g: Some(-2.0), ..weighing(2.0) }),
                ]
                .into(),
            };
            let full_bump = suspension.load_cases().inputs(LoadCase::ParallelTravel).pop();
            cases.insert("bump".into(), DesignCase { travel_mm: full_bump, ..weighing(3.0) });
            suspension.set("loads", cases)?;
        }
        suspension.design_loads()
    }
}
