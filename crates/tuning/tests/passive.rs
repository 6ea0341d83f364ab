//! Tuned passive dampers, against closed forms and against drives of the files that come back.

use foundation::progress::unobserved;
use input::{Document, Source};
use jounce_tuning::{DamperTuning, Ride, Tunable, TuneSettings, Tuning};
use ride::{Car, ClosedLoop, Feedback, Signal};
use vehicle::{Figure, Vehicle};

const RIDE: &str = r#"[car]
body_mass_kg = 400
wheel_mass_kg = 50
spring_rate_N_per_mm = 20
# from the dyno
damping_Ns_per_m = 9000 # too firm
motion_ratio = 0.8
tire_rate_N_per_mm = 180

[road]
speed_km_per_h = 60
class = "B"
"#;

fn tune(source: &Source, evaluations: Option<usize>) -> (Tuning, DamperTuning) {
    let car = Tunable::from_source(source).unwrap();
    let task = car.task(TuneSettings { evaluations, ..TuneSettings::default() }).unwrap();
    let tuning = task.run(&mut unobserved).unwrap();
    let Tuning::Passive(passive) = tuning.clone() else { panic!("the car is passive") };
    (tuning, *passive)
}

fn ride_with(more: &str) -> Source {
    Source::new("ride.toml", format!("{RIDE}{more}")).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} against {expected}");
}

#[test]
fn the_front_ends_at_the_closed_form_optimum_of_road_holding() {
    let source = ride_with("");
    let (_, found) = tune(&source, None);
    // On a road whose vertical velocity is white noise, the variance of the tire's load is
    // a / c + b c, so the best rate is c = √(a / b).
    let (body, wheel, spring, tire): (f64, f64, f64, f64) = (400.0, 50.0, 20e3, 180e3);
    let whole = body + wheel;
    let a = whole.powi(3) * spring * spring - 2.0 * whole * body * wheel * spring * tire
        + body * body * wheel * tire * tire;
    let best_rate = (a / (whole * whole * tire)).sqrt();
    let end = found.front.last().unwrap();
    let rows = end.dampers["car"].rates.rows();
    let at_wheel = ride::DamperCurve::from_table(rows).unwrap().at_wheel(0.8);
    println!("{best_rate} {} {end:?}", at_wheel.equivalent_rate(0.1));
    assert_near(at_wheel.equivalent_rate(0.1), best_rate, 0.08);

    // No linear damper has a better product than the tuned one, by the exact statistics and on the same road.
    let ride = Ride::from_source(&source).unwrap();
    let product = |it: ride::Signals| it[Signal::WkAcceleration] * it[Signal::DynamicTireLoad];
    let exact = |damping: f64| {
        let closed = ClosedLoop::new(Car { damping, ..ride.car }, Feedback::default()).unwrap();
        product(closed.stationary(&ride.drive.random.unwrap(), ride.drive.speed))
    };
    let rates = (50..300).map(|step| 10.0 * f64::from(step));
    let damping = rates.min_by(|a, b| exact(*a).total_cmp(&exact(*b))).unwrap();
    let linear = ride::Simulation::passive(Car { damping, ..ride.car }).run(&ride.drive.course(0));
    let tuned = found.figures.tuned.unwrap();
    let own = tuned.quality.wk_acceleration_m_per_s2 * tuned.quality.tire_load_variation_pct
        / 100.0
        * ride.car.static_load();
    let of_linear = product(linear.unwrap().deviations());
    println!("{damping} {own} {of_linear} {tuned:?}");
    assert!((0.98..=1.001).contains(&(own / of_linear)));
    assert!(found.front.len() >= 10);
}

#[test]
fn the_best_ride_file_keeps_its_comments_and_limits_and_rides_as_reported() {
    let limits = "[tuning]\nminimize = 'wk_acceleration'\nmax_travel_mm = 17\n";
    let (tuning, found) = tune(&ride_with(limits), None);
    let text = tuning.best_source().unwrap().text();
    assert!(text.contains("# from the dyno\ndamper_table = [[-1.1, "), "{text}");
    assert!(text.contains("]] # too firm\nmotion_ratio"), "{text}");
    let best = tuning.best_ride().unwrap().unwrap();
    let trace = best.run(Feedback::default(), &best.drive.course(0)).unwrap().0;
    let quality = found.figures.tuned.unwrap().quality;
    assert_near(trace.deviations()[Signal::WkAcceleration], quality.wk_acceleration_m_per_s2, 1e-9);
    let used = trace.mean(Signal::Travel).abs() + 3.0 * trace.deviations()[Signal::Travel];
    assert!((0.0168..=0.017).contains(&used), "{used}");
}

#[test]
fn no_budget_or_start_gives_a_design_that_is_worse_in_both() {
    for (rate, evaluations) in [(0, 1), (300, 40), (2000, 1), (2000, 7), (60_000, 40)] {
        let mut source = ride_with("duration_s = 20\n");
        source.set("car.damping_Ns_per_m", rate).unwrap();
        let figures = tune(&source, Some(evaluations)).1.figures;
        let tuned = figures.tuned.unwrap();
        assert!(!tuned.quality.is_worse_in_both(&figures.starting.quality));
        assert!((0.199..=1.001).contains(&tuned.dampers["car"].damping_ratio), "{tuned:?}");
        assert!(figures.evaluations <= evaluations);
    }
}

#[test]
fn limits_that_nothing_meets_give_the_nearest_design_and_no_file() {
    let (tuning, found) = tune(&ride_with("[tuning]\nmax_tire_load_share = 0.05\n"), Some(60));
    assert!(tuning.best_source().is_none() && found.figures.nearest.is_some());
    assert!(found.figures.shortfall.unwrap().contains("`max_tire_load_share` by"));
}

#[test]
fn bad_input_gets_its_cause() {
    let refusal = |source: Source| {
        let car = Tunable::from_source(&source).unwrap();
        car.task(TuneSettings::default()).err().unwrap().to_string()
    };
    assert!(refusal(ride_with("[tuning]\nknee_m_per_s = 130")).contains("between 0.001 and 2"));
    assert!(
        refusal(ride_with("[tuning]\ndamping_ratio = { min = 0.5, max = 0.3 }"))
            .contains("less than")
    );
    let changed = |from: &str, to: &str| Source::new("ride.toml", RIDE.replace(from, to)).unwrap();
    assert!(refusal(changed("N_per_mm = 20", "N_per_mm = 0")).contains("no spring rate"));
    assert!(
        refusal(changed("class = \"B\"", "bump = { height_mm = 0, length_m = 1 }"))
            .contains("level")
    );
}

#[test]
fn a_whole_car_gets_both_dampers_and_drives_as_reported() {
    for (example, comment) in
        [("road-car", "# at the damper; or"), ("formula-student", "[front.damper] # at the damper")]
    {
        let path = format!("{}/../../examples/{example}/vehicle.toml", env!("CARGO_MANIFEST_DIR"));
        let mut vehicle = Vehicle::read(path.as_ref()).unwrap();
        vehicle.set("tests.road_duration_s", 8).unwrap();
        let (tuning, found) = tune(&vehicle.to_source(), Some(60));
        let (starting, tuned) = (found.figures.starting.quality, found.figures.tuned.unwrap());
        let text = tuning.best_source().unwrap().text();
        assert!(text.contains(comment), "{text}");
        let best = tuning.best_vehicle().unwrap().unwrap();
        let driven = best.figures(&[Figure::VerticalComfort]).unwrap();
        let (comfort, holding) =
            (driven.get(Figure::VerticalComfort), driven.get(Figure::LoadVariation));
        assert_near(comfort, tuned.quality.wk_acceleration_m_per_s2, 1e-4);
        assert_near(holding, tuned.quality.tire_load_variation_pct, 1e-4);
        assert_near(
            driven.get(Figure::RearDampingRatio),
            tuned.dampers["rear"].damping_ratio,
            1e-4,
        );
        assert!(
            comfort * holding
                < starting.wk_acceleration_m_per_s2 * starting.tire_load_variation_pct
        );
    }
}
