//! The latest maps of an axle. Mapping is half of a car's cost, and a finite difference or a drag
//! changes only one of its axles.

use std::sync::{Arc, Mutex};

use suspension::Suspension;

use crate::axle_map::{AxleMap, Reach};

/// Enough that the unchanged axle's map outlasts those which several threads add meanwhile.
const KEPT: usize = 8;

/// All that a map depends on: the suspension's numbers, the corner's weight and the rack's reach.
type Inputs = (Vec<f64>, f64, Option<Reach>);

/// Maps of variants of one suspension, the one that was used last first.
#[derive(Debug, Default)]
pub(crate) struct RecentMaps(Mutex<Vec<(Inputs, Arc<AxleMap>)>>);

impl RecentMaps {
    /// The same as [`AxleMap::new`] gives.
    pub fn get(
        &self,
        suspension: &Suspension,
        weight_n: f64,
        reach: Option<Reach>,
    ) -> Result<Arc<AxleMap>, String> {
        let inputs = (suspension.parameters().values().to_vec(), weight_n, reach);
        let kept = || self.0.lock().expect("nothing panics while it holds the list");
        let known = kept().iter().find(|(own, _)| *own == inputs).map(|(_, map)| map.clone());
        let map = match known {
            Some(map) => map,
            None => AxleMap::new(suspension, weight_n, reach)?.into(),
        };
        let mut kept = kept();
        kept.retain(|(own, _)| *own != inputs);
        kept.insert(0, (inputs, map.clone()));
        kept.truncate(KEPT);
        Ok(map)
    }
}
