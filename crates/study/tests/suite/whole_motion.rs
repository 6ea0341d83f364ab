//! What a search offers holds over the whole motion, whatever the number of samples.

use std::fmt::Write;

use foundation::random::stream;
use glam::DVec3;
use input::Source;
use jounce_study::Study;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use search::Method;
use suspension::{LoadCase, Output, RigTest, Suspension};

use crate::{optimize, repository};

/// Two solutions of one design in other steps differ by the solver's precision, in degrees or mm.
const SLACK: f64 = 1e-4;
const TRAVEL: LoadCase = LoadCase::ParallelTravel;

/// An example's suspension with another travel and number of samples, and none of the optional
/// load cases.
fn example(name: &str, [rebound, bump]: [f64; 2], samples: usize) -> Source {
    let path = repository(&format!("examples/{name}/suspension.toml"));
    let text = std::fs::read_to_string(path).unwrap();
    let parts = text.split("[load_cases]").next().unwrap();
    let cases = format!(
        "samples = {samples}\nparallel_travel_mm = [{rebound}, {bump}]\nopposite_travel_mm = 20"
    );
    Source::new("", format!("{parts}[load_cases]\n{cases}\nsteering_mm = 20\n")).unwrap()
}

fn study_on(suspension: &Source, text: &str) -> Study {
    Study::from_sources(Source::new("", text.to_owned()).unwrap(), Some(suspension.clone()))
        .unwrap()
}

/// A band as its corners: travel, lower edge, upper edge.
struct Band {
    output: Output,
    corners: Vec<[f64; 3]>,
}

impl Band {
    fn table(&self) -> String {
        let [at, lower, upper] =
            [0, 1, 2].map(|column| Vec::from_iter(self.corners.iter().map(|row| row[column])));
        let name = self.output.name();
        format!(
            "[targets.parallel_travel.{name}]\nat = {at:?}\nlower = {lower:?}\nupper = {upper:?}\n"
        )
    }

    /// Whether a curve is inside at each of its rows, and at the band's corners.
    fn holds(&self, travels: &[f64], curve: &[f64]) -> bool {
        let column = |index: usize| Vec::from_iter(self.corners.iter().map(|row| row[index]));
        let [at, lower, upper] = [0, 1, 2].map(column);
        travels.iter().chain(&at).all(|&travel| {
            let edges = linear(&at, &lower, travel) - SLACK..=linear(&at, &upper, travel) + SLACK;
            edges.contains(&linear(travels, curve, travel))
        })
    }
}

fn linear(x: &[f64], y: &[f64], at: f64) -> f64 {
    let next = x.partition_point(|&own| own < at).clamp(1, x.len() - 1);
    y[next - 1] + (y[next] - y[next - 1]) * (at - x[next - 1]) / (x[next] - x[next - 1])
}

/// The travel in each of `rows`, and an output there.
fn curve(suspension: &Suspension, rows: usize, output: Output) -> (Vec<f64>, Vec<f64>) {
    let fine = suspension.resampled(rows);
    let values = RigTest::new(&fine, [(TRAVEL, output)]).run(fine.parameters().values()).values;
    (fine.load_cases().inputs(TRAVEL), values)
}

/// The ends of a rod in each of `rows` of travel.
fn rod(suspension: &Suspension, rows: usize, name: &str) -> Vec<[DVec3; 2]> {
    let fine = suspension.resampled(rows);
    let part = fine.parts().into_iter().find(|part| part.name == name).unwrap();
    let gauges = part.points.iter().flat_map(|point| point.position).map(|gauge| (TRAVEL, gauge));
    let values = RigTest::new(&fine, gauges).run(fine.parameters().values()).values;
    let end =
        |row, end: usize| DVec3::from([0, 1, 2].map(|axis| values[(3 * end + axis) * rows + row]));
    (0..rows).map(|row| [end(row, 0), end(row, 1)]).collect()
}

/// A long pipe along x.
struct Pipe {
    center: DVec3,
    radius: f64,
}

impl Pipe {
    fn table(&self, part: &str) -> String {
        let [from, to] = [-2e3, 2e3].map(|x| (self.center + x * DVec3::X).to_array());
        let radius = self.radius;
        format!(
            "[keep_out.pipe]\nparts = [{part:?}]\nfrom = {from:?}\nto = {to:?}\nradius_mm = {radius}\n"
        )
    }

    /// Whether a rod neither touches the pipe in any row, nor is on its other side in the next.
    fn is_missed_by(&self, rod: &[[DVec3; 2]]) -> bool {
        let offset = |ends: &[DVec3; 2]| {
            let [from, to] = ends.map(|end| (end - self.center).with_x(0.0));
            let share = -from.dot(to - from) / (to - from).length_squared();
            from.lerp(to, share.clamp(0.0, 1.0))
        };
        let offsets: Vec<_> = rod.iter().map(offset).collect();
        offsets.iter().all(|offset| offset.length() > self.radius - 1e-3)
            && offsets.array_windows().all(|[here, next]| here.dot(*next) > 0.0)
    }
}

/// A band around a hidden design's curve. It narrows to a waist at random places.
fn kinked_band(hidden: &Suspension, output: Output, half_width: f64, rng: &mut ChaCha8Rng) -> Band {
    let (travels, values) = curve(hidden, 401, output);
    let rows =
        [0, rng.random_range(40..130), rng.random_range(150..250), rng.random_range(270..360), 400];
    let corner = |row: usize| {
        let half_width = half_width * if rng.random() { 0.1 } else { 1.0 };
        let middle = values[row] + half_width * rng.random_range(-0.5..0.5);
        [travels[row], middle - half_width, middle + half_width]
    };
    Band { output, corners: rows.map(corner).into() }
}

#[test]
fn every_offered_design_holds_at_twenty_times_the_samples_on_every_layout() {
    let (mut bands_confirmed, mut feasible_studies) = (0, 0);
    let layouts = [
        ("double-wishbone", "tierod"),
        ("macpherson", "tierod"),
        ("five-link", "tierod"),
        ("push-rod", "tierod"),
        ("trailing-arm", "spring"),
    ];
    for (layout, (name, part)) in (0..).zip(layouts) {
        for (seed, method) in (0..).zip([Method::Fit, Method::Fit, Method::Kemoga]) {
            let rng = &mut stream(seed, layout);
            let travel = [-rng.random_range(25.0..40.0_f64), rng.random_range(20.0..40.0)];
            let samples = rng.random_range(3..12);
            let source = example(name, travel.map(f64::round), samples);
            let given = Suspension::from_source(&source).unwrap();

            let (parameters, mut text) = (given.parameters(), "[variables]\n".to_owned());
            let mut values = parameters.values().to_vec();
            let is_free = |key: &&str| {
                key.starts_with("points.") && !key.contains("wheel") && !key.contains("rocker")
            };
            for key in parameters.keys().filter(is_free).take(8) {
                writeln!(text, "\"{key}\" = {{ within = 8 }}").unwrap();
                parameters
                    .slots(key)
                    .unwrap()
                    .for_each(|at| values[at] += rng.random_range(-6.0..6.0));
            }
            let hidden = given.variant(&values);
            let bands = [(Output::Toe, 0.1), (Output::Camber, 0.15), (Output::TrackChange, 1.5)]
                .map(|(output, half_width)| kinked_band(&hidden, output, half_width, rng));
            // The pipe is about where the hidden design's rod ends its travel.
            let [from, to] = rod(&hidden, 2, part)[1];
            let across = (to - from).cross(DVec3::X).normalize();
            let center =
                from.lerp(to, 0.7) + across * across.z.signum() * rng.random_range(0.0..3.0);
            let pipe = Pipe { center, radius: 0.3 };
            text.extend(bands.iter().map(Band::table).chain([pipe.table(part)]));

            let study = study_on(&source, &text);
            let found = optimize(&study, method, 600, seed);
            feasible_studies += usize::from(found.best().score.merit.is_feasible());
            for offer in &found.selection.designs {
                let (design, rows) =
                    (study.suspension_with(&offer.design).unwrap(), 20 * samples + 1);
                let holds = |band: &&Band| {
                    let (travels, values) = curve(&design, rows, band.output);
                    band.holds(&travels, &values)
                };
                let (met, merit) = (bands.iter().filter(holds).count(), offer.score.merit);
                assert!(
                    met >= merit.bands_met,
                    "{name} {seed}: {met} bands hold, against {merit:?}"
                );
                assert!(
                    !merit.is_feasible() || pipe.is_missed_by(&rod(&design, rows, part)),
                    "{name} {seed}"
                );
                bands_confirmed += merit.bands_met;
            }
        }
    }
    assert!(
        bands_confirmed > 500 && feasible_studies >= 12,
        "{bands_confirmed} {feasible_studies}"
    );
}

#[test]
fn a_band_is_judged_at_a_corner_that_no_sample_falls_on() {
    let source = example("double-wishbone", [-80.0, 70.0], 21);
    let corners = vec![[-80.0, 0.0, 2.0], [0.0, -0.02, 0.02], [70.0, -3.0, -0.5]];
    let band = Band { output: Output::Camber, corners };
    let study =
        study_on(&source, &format!("variables.points.uca_outer.within = 40\n{}", band.table()));
    // The samples nearest the corner are at -5 and 2.5 mm, where the band is three times as wide.
    let tipping =
        study_on(&source, &format!("variables.wheel.camber_deg.within = 1\n{}", band.table()));
    let camber_at_rest = |setting: f64| {
        let (travels, cambers) =
            curve(&tipping.suspension_with(&[setting]).unwrap(), 151, Output::Camber);
        linear(&travels, &cambers, 0.0)
    };
    let setting = 0.035 - camber_at_rest(0.0);
    let tipped = tipping.assess(&[vec![setting]])[0].bands[0];
    assert!(tipped.leaves_between_samples && tipped.worst_at == 0.0, "{tipped:?}");
    assert!((tipped.worst_residual - camber_at_rest(setting) / 0.02).abs() < 1e-3, "{tipped:?}");

    let found = optimize(&study, Method::Fit, 2000, 0);
    let best = study.suspension_with(&found.best().design).unwrap();
    let (travels, cambers) = curve(&best, 151, Output::Camber);
    assert_eq!(found.best().score.merit.bands_met, usize::from(band.holds(&travels, &cambers)));
}

#[test]
fn a_rod_that_sweeps_through_a_pipe_between_two_rows_is_infeasible() {
    let source = example("double-wishbone", [-150.0, 150.0], 21);
    let pipe = Pipe { center: DVec3::new(425.0, 700.0, 389.0), radius: 4.0 };
    let band =
        Band { output: Output::Camber, corners: vec![[-150.0, -10.0, 10.0], [150.0, -10.0, 10.0]] };
    let text = format!(
        "variables.points.tierod_inner.within = 10\n{}{}",
        band.table(),
        pipe.table("tierod")
    );
    let study = study_on(&source, &text);
    assert!(!pipe.is_missed_by(&rod(study.suspension().unwrap(), 401, "tierod")));
    let merit = optimize(&study, Method::Fit, 300, 0).best().score.merit;
    assert!((merit.violation - pipe.radius).abs() < 0.05, "the rod passes its middle: {merit:?}");
}
