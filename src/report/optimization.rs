//! The report of `jounce optimize` and `jounce infer`.

use study::{Optimization, Study};
use suspension::Suspension;

use super::optimization_sections::OptimizationSections;
use super::page::{Block, Page, Section, Tone};
use super::{corner, surrogate, tolerance};

/// The page of a search: its verdict, its curves against their bands, and the designs that it offers.
pub fn optimization(found: &Optimization) -> String {
    let (study, summary) = (&found.study, &found.summary);
    let (parts, targets) = (OptimizationSections::new(found), study.targets());
    let before = study.suspension().map(|given| given.analyze());

    let charts = targets.iter().enumerate().filter(|(_, target)| !target.is_single()).map(
        |(objective, target)| {
            let mut chart = corner::target_chart(target);
            parts.lineup.draw_band(&mut chart, objective);
            let on_rig = before.as_ref().zip(target.on_rig);
            if let Some(cause) = on_rig
                .and_then(|(before, (case, output))| corner::cause_of_gaps(before, case, output))
            {
                chart.remark =
                    format!("Gap before: {cause}. {}", chart.remark).trim_end().to_owned();
            }
            chart
        },
    );
    let lock_ups = (before.iter().flat_map(|before| &before.lock_ups))
        .map(|lock_up| Block::notice(Tone::Warning, &format!("before the search: {lock_up}")));
    let is_targeted = |output| {
        targets.iter().any(|target| target.on_rig.is_some_and(|(_, other)| other == output))
    };
    let definitions = before.iter().flat_map(|_| corner::definitions(is_targeted));

    let mut sections = vec![
        Section::new("Verdict", parts.verdict().into_iter().chain(lock_ups)),
        Section::new(
            "Curves",
            targets
                .iter()
                .any(|target| !target.is_single())
                .then(|| Block::Charts(charts.collect())),
        ),
        parts.lineup.figures(),
        parts.front(),
        parts.lineup.objectives(),
        parts.lineup.constraints(&found.selection.active_margins),
        parts.choices(),
    ];
    sections.extend(summary.highest_yield.as_ref().map(tolerance::highest_yield));
    sections.extend(axles(study, &Vec::from_iter(parts.designs_after())));
    if let Some((figures, record)) = summary.surrogate.as_ref().zip(found.surrogate.as_ref()) {
        let is_local = summary.method.has_local_surrogates(&study.settings);
        sections.push(surrogate::section(figures, &record.qualities[0], is_local));
    }
    sections.extend([
        parts.lineup.variables(),
        parts.convergence(),
        parts.top_designs(),
        Section::new(
            "Definitions",
            OptimizationSections::definitions().into_iter().chain(definitions),
        ),
    ]);
    let title = match (&before, study.vehicle()) {
        (Some(_), _) => "Suspension optimization",
        (_, Some(_)) => "Optimization of a car",
        _ => "Optimization",
    };
    Page::new(title, study.source().path(), parts.lineup.layers(2), sections).render()
}

/// The gradients, linkage and hard points of the study's suspension, or of each axle of its car,
/// as given and with each of the `designs`. A study of an outside simulator has none.
fn axles(study: &Study, designs: &[&[f64]]) -> Vec<Section> {
    let axles: Vec<(String, Vec<Suspension>)> = match (study.suspension(), study.vehicle()) {
        (_, Some(given)) => {
            let after = designs.iter().filter_map(|design| study.vehicle_with(design));
            let cars = Vec::from_iter([given.clone()].into_iter().chain(after));
            let of_axle = |(index, name): (usize, &str)| {
                let variants = cars.iter().map(|car| car.suspensions()[index].clone());
                (format!(", {name}"), variants.collect())
            };
            vehicle::AXLES.into_iter().enumerate().map(of_axle).collect()
        }
        (Some(given), None) => {
            let after = designs.iter().filter_map(|design| study.suspension_with(design));
            vec![(String::new(), [given.clone()].into_iter().chain(after).collect())]
        }
        (None, None) => Vec::new(),
    };
    // The search has compiled the same packaging, so there is no error left to report.
    let mut packagings = study.packaging().unwrap_or_default().into_iter();
    let sections = |(axle, variants): (String, Vec<Suspension>)| {
        let view = corner::gradients_and_linkage(&variants, &packagings.next().unwrap_or_default());
        [
            Section::new(format!("Gradients and linkage{axle}"), view),
            Section::new(format!("Hard points{axle}"), [corner::hard_points(&variants)]),
        ]
    };
    axles.into_iter().flat_map(sections).collect()
}
