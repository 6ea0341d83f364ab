//! The constants of a car's equations, in SI units and the body's axes.

use enum_map::Enum;
use nalgebra::{Matrix5, Matrix5x4, SMatrix, Vector3, Vector5};
use suspension::Line;
use tire::Side;

use crate::axle_damper::ModeledDamper;
use crate::axle_map::{AxleMap, Mapped, Reach};
use crate::compliance::Compliance;
use crate::file::Skyhook;
use crate::force_law::{self, Ramp};
use crate::polynomial::{self, Place, TERMS};
use crate::vehicle::{AXLES, Vehicle};

/// The density of air at 20 °C and sea level, in kg/m³.
const AIR_DENSITY: f64 = 1.204;

/// One wheel with its suspension, damper and tire.
#[derive(Clone, Debug)]
pub(crate) struct Corner {
    /// The wheel center at rest.
    pub center: Vector3<f64>,
    /// The spin axis as it is drawn, pointing left.
    pub spin_axis: Vector3<f64>,
    /// The polynomials of the [`Mapped`].
    pub map: [[f64; TERMS]; Mapped::LENGTH],
    /// The travel at the middle of the map, and how far the map reaches from there.
    pub middle_travel: f64,
    pub travel_reach: f64,
    /// The map's coordinate for each meter of rack to the right.
    pub per_rack: f64,
    /// The main spring's push and rate at rest. They are part of the mapped support.
    pub spring_push: f64,
    pub spring_rate: f64,
    /// What the main spring, the stops and the heave spring add to their tangents at rest.
    pub spring: Vec<Ramp>,
    pub stops: Vec<Ramp>,
    pub heave_spring: Vec<Ramp>,
    /// The passive damper.
    pub damper: Vec<Ramp>,
    /// A damper that has a state of its own, beside the passive one.
    pub modeled_damper: Option<ModeledDamper>,
    pub skyhook: Skyhook,
    /// Its compliance, in the body's axes. A rigid linkage's is zero.
    pub compliance: Compliance,
    pub mass: f64,
    pub spin_inertia: f64,
    pub diametral_inertia: f64,
    /// The shares of the whole car's torques that this wheel gets.
    pub drive_share: f64,
    pub brake_share: f64,
    pub is_driven_from_upright: bool,
    pub tire: tire::Coefficients,
    /// -1 if the tire is on the side opposite to its own, and else 1.
    pub mirror: f64,
    pub pressure: f64,
    pub tire_rate: f64,
    /// A relaxation length in place of the tire's own.
    pub relaxation_length: Option<f64>,
}

/// A whole car.
#[derive(Clone, Debug)]
pub(crate) struct Car {
    pub corners: [Corner; 4],
    pub mass: f64,
    pub sprung_mass: f64,
    /// The sprung mass's moments of inertia, with the wheels' about their diameters.
    pub inertia: Vector3<f64>,
    /// The inverse of the mass matrix in the design position, for the body's velocity, its angular
    /// velocity and the four travels.
    pub inverse_mass: SMatrix<f64, 10, 10>,
    /// The sprung center's height in the design position.
    pub height: f64,
    pub wheelbase: f64,
    /// The drag and the downforce for each squared m/s, and the point on the road where they act.
    pub drag: f64,
    pub downforce: f64,
    pub center_of_pressure: Vector3<f64>,
    pub seat: Vector3<f64>,
    /// Slips are taken over at least this speed. Below it the tires act as dampers, and the car can stop.
    pub least_speed: f64,
    /// The front wheels' steer to the left for each meter of rack to the right, at rest.
    pub steer_gain: f64,
    /// How far the rack is mapped, either way.
    pub rack_reach: f64,
    /// Which axles' maps cover less than was wanted.
    pub is_map_cut_short: [bool; 2],
    /// Which axles give way to loads.
    pub is_compliant: [bool; 2],
}

impl Car {
    /// Maps both axles of a vehicle. The error says which one fails, and why.
    pub fn new(vehicle: &Vehicle, reach: Reach) -> Result<Self, String> {
        let map = |axle: usize| {
            let [right, left] = vehicle.design_weights(axle);
            vehicle.origin.maps[axle]
                .get(&vehicle.suspensions[axle], 0.5 * (right + left), (axle == 0).then_some(reach))
                .map_err(|cause| format!("the {} suspension {cause}", AXLES[axle]))
        };
        let maps = [map(0)?, map(1)?];
        let file = &vehicle.file;
        let (mass, wheelbase) = (file.mass.total_kg, file.wheelbase_mm / 1e3);

        // Positions are first taken from the point on the road under the middle of the front axle.
        let mut corners = [0, 1, 2, 3].map(|wheel| Corner::new(vehicle, &maps[wheel / 2], wheel));
        let whole_center = Vector3::new(
            (file.mass.front_share - 1.0) * wheelbase,
            -file.mass.cg_right_mm / 1e3,
            file.mass.cg_height_mm / 1e3,
        );
        let sprung_mass = mass - corners.iter().map(|corner| corner.mass).sum::<f64>();
        let unsprung: Vector3<f64> = corners.iter().map(|corner| corner.mass * corner.center).sum();
        let center = (mass * whole_center - unsprung) / sprung_mass;
        corners.iter_mut().for_each(|corner| corner.center -= center);

        let diametral: f64 =
            file.axles().iter().map(|axle| 2.0 * axle.wheel_inertia_kg_m2[0]).sum();
        let inertia =
            Vector3::from(file.mass.body_inertia_kg_m2) + Vector3::new(diametral, 0.0, diametral);
        let inverse_mass = mass_matrix(sprung_mass, inertia, &corners).try_inverse();
        let seat =
            file.tests.seat_mm.map(|[behind, right, up]| Vector3::new(-behind, -right, up) / 1e3);
        // Slower than this, the tires would stop a slip faster than a time step can follow.
        let slip_stiffness =
            corners.iter().map(|corner| corner.tire.pkx1.abs()).fold(0.0, f64::max);
        Ok(Self {
            inverse_mass: inverse_mass
                .filter(|_| sprung_mass > 0.0)
                .ok_or("the masses do not add up")?,
            corners,
            mass,
            sprung_mass,
            inertia,
            height: center.z,
            wheelbase,
            drag: 0.5 * AIR_DENSITY * file.aero.drag_area_m2,
            downforce: 0.5 * AIR_DENSITY * file.aero.downforce_area_m2,
            center_of_pressure: Vector3::new((file.aero.front_share - 1.0) * wheelbase, 0.0, 0.0)
                - center,
            seat: seat.map_or(Vector3::zeros(), |seat| seat - center),
            least_speed: (0.05 * slip_stiffness).clamp(1.0, 2.7),
            steer_gain: 1e3 * maps[0].steer_gain,
            rack_reach: maps[0].rack_mm / 1e3,
            is_map_cut_short: maps.each_ref().map(|map| map.is_cut_short),
            is_compliant: maps.map(|map| map.compliances.is_some()),
        })
    }

    /// The mean height of the wheel centers.
    pub fn wheel_radius(&self) -> f64 {
        self.height + 0.25 * self.corners.iter().map(|corner| corner.center.z).sum::<f64>()
    }
}

impl Corner {
    /// A wheel, with its center taken from the road under the middle of the front axle.
    fn new(vehicle: &Vehicle, axle_map: &AxleMap, wheel: usize) -> Self {
        let (axle, is_left) = (wheel / 2, wheel.is_multiple_of(2));
        let (table, tire) = (vehicle.file.axles()[axle], &vehicle.tires[axle]);
        let (suspension, side) = (&vehicle.suspensions[axle], usize::from(is_left));
        let own = &axle_map.corners[side];
        // A corner's x points rearward, and its y outward. On the left those axes are left-handed,
        // so rotations turn the other way.
        let outward = if is_left { 1.0 } else { -1.0 };
        let to_body = Vector5::new(-1e-3, 1e-3 * outward, outward, -1.0, -outward);
        let factor = |column: usize| match Mapped::from_usize(column) {
            Mapped::Support => 1.0,
            Mapped::Spring | Mapped::Damper | Mapped::HeaveSpring => 1e-3,
            _ => to_body[column],
        };
        let compliance = axle_map.compliances.as_ref().map(|both| &both[side]);
        let kinks_on = |line: Line| {
            let laws = own.laws.iter().filter(|(own, _)| *own == line);
            Vec::from_iter(laws.flat_map(|(_, law)| law.kinks.iter().copied()))
        };
        let mut heave_spring = force_law::beyond_tangent(&kinks_on(Line::HeaveSpring), 0.0);
        // Both corners have the one heave spring, so each counts half of it.
        heave_spring.iter_mut().for_each(|ramp| ramp.slope *= 0.5);
        let [x, y, z] = own.spin_axis;
        let [lowest, highest] = axle_map.travel_mm.map(|travel| travel / 1e3);
        Self {
            center: Vector3::new(
                -(axle as f64) * vehicle.file.wheelbase_mm,
                outward * own.center_mm[1],
                suspension.wheel_radius_mm() * x.hypot(y),
            ) / 1e3,
            spin_axis: Vector3::new(-outward * x, y, outward * z),
            map: std::array::from_fn(|column| {
                std::array::from_fn(|term| factor(column) * own.coefficients[(term, column)])
            }),
            middle_travel: 0.5 * (lowest + highest),
            travel_reach: 0.5 * (highest - lowest),
            per_rack: if axle == 0 { -outward * 1e3 / axle_map.rack_mm } else { 0.0 },
            spring_push: own.laws[0].1.push_n,
            spring_rate: 1e3 * own.laws[0].1.rate_n_per_mm,
            spring: force_law::beyond_tangent(&kinks_on(Line::Spring), 0.0),
            stops: force_law::beyond_tangent(
                &kinks_on(Line::Damper),
                compliance.map_or(0.0, |it| it.of_damper),
            ),
            heave_spring,
            damper: force_law::of_damper(&vehicle.dampers[axle].rows(table)),
            modeled_damper: vehicle.dampers[axle].modeled.clone(),
            skyhook: table.skyhook.unwrap_or(Skyhook { gain: 0.0, range: 0.0 }),
            compliance: compliance.map_or(Compliance::default(), |own| in_body_axes(own, outward)),
            mass: table.unsprung_mass_kg,
            spin_inertia: table.wheel_inertia_kg_m2[1],
            diametral_inertia: table.wheel_inertia_kg_m2[0],
            drive_share: 0.5 * vehicle.file.drive_shares()[axle],
            brake_share: 0.5 * vehicle.brake_shares()[axle],
            is_driven_from_upright: table.drive_on_upright.unwrap_or(suspension.is_live_axle()),
            tire: tire.coefficients,
            mirror: tire.mirror_on(if is_left { Side::Left } else { Side::Right }),
            pressure: vehicle.pressure(axle),
            tire_rate: vehicle.vertical_rate(axle),
            relaxation_length: table.relaxation_length_mm.map(|length| length / 1e3),
        }
    }

    /// The wheel center's velocity for each unit of its own travel's rate, and of the other wheel's,
    /// where its own `travel` is given and the other wheel is at rest.
    pub fn center_paths(&self, travel: f64) -> [Vector3<f64>; 2] {
        let [own, other] = [travel, 0.0].map(|it| (it - self.middle_travel) / self.travel_reach);
        let [x, y, ..] = polynomial::evaluate(&self.map, Place { own, other, rack: 0.0 });
        [
            Vector3::new(x.by.own, y.by.own, self.travel_reach) / self.travel_reach,
            Vector3::new(x.by.other, y.by.other, 0.0) / self.travel_reach,
        ]
    }

    /// The second derivative of the wheel center by its travel, at rest.
    pub fn path_curvature(&self) -> Vector3<f64> {
        let step = 0.1 * self.travel_reach;
        (self.center_paths(step)[0] - self.center_paths(-step)[0]) / (2.0 * step)
    }

    /// How far the contact point gives way sideways for each newton there. In series with the
    /// tire's carcass, that lengthens the relaxation.
    pub fn lateral_compliance(&self) -> f64 {
        let at_patch = Vector5::new(0.0, 1.0, self.tire.unloaded_radius, 0.0, 0.0);
        at_patch.dot(&(self.compliance.own * at_patch)).max(0.0)
    }

    /// Its passive damper, with the equivalent rate of any modeled one added.
    pub fn equivalent_damper(&self) -> Vec<Ramp> {
        let rate = self.modeled_damper.as_ref().map(|it| it.equivalent_rate);
        let linear = rate.map(|rate| force_law::of_damper(&[[-1.0, -rate], [0.0; 2], [1.0, rate]]));
        [self.damper.clone(), linear.unwrap_or_default()].concat()
    }

    /// Whether its slip angle lags.
    pub fn has_lag(&self) -> bool {
        let has_own = self.tire.lateral_stiffness > 0.0 || self.tire.pty1 * self.tire.pty2 != 0.0;
        self.relaxation_length.map_or(has_own, |length| length > 0.0)
            || self.lateral_compliance() > 0.0
    }

    /// Whether a travel is within its map.
    pub fn reaches(&self, travel: f64) -> bool {
        (travel - self.middle_travel).abs() <= self.travel_reach
    }
}

/// A corner's compliance in SI units and the body's axes. `outward` is 1 on the left, and -1 on the right.
fn in_body_axes(own: &Compliance, outward: f64) -> Compliance {
    let signs = |outward: f64| Vector5::new(-1.0, outward, outward, -1.0, -outward);
    let diagonal = |outward, shifts, rotations| {
        let sizes = Vector5::new(shifts, shifts, rotations, rotations, rotations);
        Matrix5::from_diagonal(&signs(outward).component_mul(&sizes))
    };
    // Shifts come from mm, and couples go to N mm.
    let deflection = diagonal(outward, 1e-3, 1.0);
    let of_powers = [1.0, -1.0, 1.0, outward];
    let curvature =
        Matrix5x4::from_fn(|row, column| own.curvature[(row, column)] * of_powers[column]);
    Compliance {
        own: deflection * own.own * diagonal(outward, 1.0, 1e3),
        other: deflection * own.other * diagonal(-outward, 1.0, 1e3),
        curvature: deflection * curvature,
        largest_force_n: own.largest_force_n,
        of_damper: own.of_damper / 1e3,
    }
}

/// The sum of `m JᵀJ` over the wheels, where J takes the ten velocities to that of the wheel center,
/// and the body's own mass and inertia.
fn mass_matrix(
    sprung_mass: f64,
    inertia: Vector3<f64>,
    corners: &[Corner; 4],
) -> SMatrix<f64, 10, 10> {
    let mut matrix = SMatrix::<f64, 10, 10>::zeros();
    for axis in 0..3 {
        (matrix[(axis, axis)], matrix[(3 + axis, 3 + axis)]) = (sprung_mass, inertia[axis]);
    }
    for (wheel, corner) in corners.iter().enumerate() {
        let [own, other] = corner.center_paths(0.0);
        let mut jacobian = SMatrix::<f64, 3, 10>::identity();
        jacobian.fixed_columns_mut::<3>(3).copy_from(&-corner.center.cross_matrix());
        jacobian.set_column(6 + wheel, &own);
        jacobian.set_column(6 + (wheel ^ 1), &other);
        matrix += corner.mass * jacobian.tr_mul(&jacobian);
    }
    matrix
}
