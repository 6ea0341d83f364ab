//! The report of `jounce road`.

use ride::{RandomRoad, Roughness, Spectrum, class_roughness};
use tuning::{MeasuredProfile, RoadFigures, RoadRating};

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Figure, Layer, Page, Section, Tone};
use super::table::{fixed, significant};

// The indices of the page's layers.
const MEASURED: usize = 0;
const FIT: usize = 1;
const BORDERS: usize = 2;

/// The HTML report of a rated road.
pub fn road(rating: &RoadRating) -> String {
    let RoadRating { measured, roughness, figures: summary } = rating;
    let figure = |label, value, remark| Figure { label, value, remark, tone: None };
    let [from, to] = summary.fitted_cycles_per_m.map(significant);
    let figures = vec![
        figure(
            "ISO 8608 class",
            summary.iso_class.to_string(),
            format!("Roughness {}e-6 m³", significant(summary.roughness_m3 * 1e6)),
        ),
        figure(
            "IRI",
            format!("{} m/km", significant(summary.iri_m_per_km)),
            format!("Over {} m of whole segments", summary.iri_length_m),
        ),
        figure("Waviness", fixed(summary.waviness, 2), "The classes have 2".to_owned()),
        figure(
            "Length",
            format!("{} m", significant(summary.length_m)),
            format!("A height every {} mm", significant(summary.spacing_m * 1e3)),
        ),
    ];
    let warnings = summary.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let charts = vec![spectrum(roughness), profile(measured), segments(summary)];
    let definitions = format!(
        "The spectrum is Welch's estimate, in thirds of an octave. The roughness is the density at \
         0.1 cycle/m of a line of the classes' slope, fitted from {from} to {to} cycles/m. The IRI \
         is the suspension stroke of the reference quarter car at 80 km/h, per distance."
    );
    let sections = [
        Section::new("Roughness", [Block::Figures(figures)].into_iter().chain(warnings)),
        Section::new("Spectrum and profile", [Block::Charts(charts)]),
        Section::new("Definitions", [Block::Text(definitions)]),
    ];
    let layers = [("Measured", false), ("Fit", false), ("Class borders", true)]
        .map(|(name, baseline)| Layer { name: name.to_owned(), shown: true, baseline });
    Page::new("Road", &measured.path, layers.into(), sections).render()
}

fn spectrum(roughness: &Roughness) -> Chart {
    let logarithmic = |title: &str| Axis { logarithmic: true, ..Axis::new(title) };
    let mut chart =
        Chart::new("Spectrum", logarithmic("Wavenumber (cycles/m)"), logarithmic("10⁻⁶ m³"));
    let line = |name: &str, roughness, ends: [f64; 2]| {
        let road = RandomRoad { roughness, spectrum: Spectrum::BandLimited };
        Series::line(name, &ends, &ends.map(|wavenumber| 1e6 * road.density(wavenumber)))
    };
    // Only the four borders nearest the road's class are drawn, so that the subtitle can name each.
    let borders: Vec<_> = ('A'..'H')
        .zip('B'..)
        .filter(|&(lower, _)| (-2..2).contains(&(lower as i32 - roughness.class() as i32)))
        .map(|(lower, upper)| format!("{lower}-{upper}"))
        .collect();
    for name in &borders {
        let level = class_roughness(name).expect("it names neighboring classes");
        chart.add(line(name, level, RandomRoad::BAND).in_layer(BORDERS));
    }
    chart.subtitle = format!("Borders from below: {}", borders.join(", "));
    chart.add(line("Fit", roughness.level, roughness.fitted).in_layer(FIT));
    let (x, y): (Vec<_>, Vec<_>) = roughness.bands.iter().map(|[x, y]| (*x, 1e6 * y)).unzip();
    chart.add(Series::line("Measured", &x, &y).in_layer(MEASURED));
    chart
}

fn profile(MeasuredProfile { profile, start, .. }: &MeasuredProfile) -> Chart {
    let mut chart =
        Chart::new("Profile", Axis::new("Distance (m)"), Axis::new("mm from the start"));
    let (x, y): (Vec<_>, Vec<_>) = (profile.heights.iter().enumerate())
        .map(|(at, z)| (start + at as f64 * profile.spacing, 1e3 * (z - profile.heights[0])))
        .unzip();
    chart.add(Series::line("Height", &x, &y).in_layer(MEASURED));
    chart
}

fn segments(summary: &RoadFigures) -> Chart {
    let title = format!("IRI by {} m segment", summary.segment_m);
    let mut chart = Chart::new(title, Axis::new("Distance (m)"), Axis::new("m/km"));
    let iri = &summary.segment_iri_m_per_km;
    // The last value comes twice, to draw its step.
    let (x, y): (Vec<_>, Vec<_>) = (iri.iter().chain(iri.last()).enumerate())
        .map(|(at, iri)| (summary.segment_start(at), *iri))
        .unzip();
    chart.add(Series::steps("IRI", &x, &y).in_layer(MEASURED));
    chart
}
