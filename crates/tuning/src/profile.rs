//! A measured road profile, from a table or an OpenCRG file.

use std::path::Path;

use input::Error;
use ride::{CrgTrack, Iri, Profile};
use table::{Column, Content, Csv, Table};

/// The most heights in a profile.
pub const MOST_HEIGHTS: usize = 20_000_000;
/// An uneven survey is driven over on a grid this many times finer than its usual step.
const DETAIL: usize = 8;
/// A gap is bridged if it is within this many meters, or within five of the usual steps.
const WIDEST_GAP: f64 = 1.0;
/// The IRI of a very bad track, in m/m. Heights that give more are hardly in meters.
const ROUGHEST_UNLABELED: f64 = 0.025;

const UNITS: [(&[&str], f64); 11] = [
    (&["m", "meter", "meters", "metre", "metres"], 1.0),
    (&["mm", "millimeter", "millimeters", "millimetre", "millimetres"], 1e-3),
    (&["cm", "centimeter", "centimeters", "centimetre", "centimetres"], 1e-2),
    (&["km", "kilometer", "kilometers", "kilometre", "kilometres"], 1e3),
    (&["dm", "decimeter", "decimeters", "decimetre", "decimetres"], 0.1),
    (&["um", "µm", "μm"], 1e-6),
    (&["in", "inch", "inches"], 0.0254),
    (&["mil", "mils", "thou"], 25.4e-6),
    (&["yd", "yard", "yards"], 0.9144),
    (&["ft", "foot", "feet"], 0.3048),
    (&["mi", "mile", "miles"], 1609.344),
];
const DISTANCE_WORDS: [&str; 7] = ["distance", "dist", "station", "chainage", "position", "x", "u"];
const HEIGHT_WORDS: [&str; 8] =
    ["height", "elevation", "elev", "z", "profile", "road", "left", "right"];

/// What a file may leave open. Each field is an option of `road` and a key of a ride file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ProfileChoices<'a> {
    /// The column of heights.
    pub column: Option<&'a str>,
    /// The column of distances.
    pub distance_column: Option<&'a str>,
    /// Such as `mm`.
    pub height_unit: Option<&'a str>,
    /// Such as `ft`.
    pub distance_unit: Option<&'a str>,
    /// A workbook's sheet.
    pub sheet: Option<&'a str>,
    /// How far left of an OpenCRG reference line, in m.
    pub track: Option<f64>,
}

/// A profile as it was read.
#[derive(Clone, Debug)]
pub struct Measured {
    /// Its heights, evenly spaced, toward greater distances.
    pub profile: Profile,
    /// The file's distance at the first, in m.
    pub start: f64,
    /// The survey's own distances and heights, if they lie on no even grid. Resampling cuts their
    /// corners, so the IRI and the drive use these.
    pub uneven_points: Option<Vec<[f64; 2]>>,
    /// What was assumed or filled in.
    pub warnings: Vec<String>,
}

impl Measured {
    /// Reads OpenCRG if the name ends in `.crg`, and otherwise a table.
    pub fn read(path: &Path, choices: &ProfileChoices) -> Result<Self, Error> {
        Self::read_for_drive(path, choices, 0.0)
    }

    /// Likewise for a drive of `distance` meters, over which an OpenCRG surface may repeat.
    pub(crate) fn read_for_drive(
        path: &Path,
        choices: &ProfileChoices,
        distance: f64,
    ) -> Result<Self, Error> {
        let refuse = |message: String| Error::in_file(path, message);
        let is_crg = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("crg"));
        let ProfileChoices { column, distance_column, height_unit, distance_unit, sheet, track } =
            *choices;
        if is_crg
            && column.or(distance_column).or(height_unit).or(distance_unit).or(sheet).is_some()
        {
            return Err(refuse(
                "is OpenCRG, which has no columns, units or sheets to choose".into(),
            ));
        }
        if !is_crg && track.is_some() {
            let advice = setting("column");
            return Err(refuse(format!("is a table, whose track is chosen with {advice}")));
        }
        let measured = if is_crg {
            Self::from_crg(path, track, distance).map_err(refuse)?
        } else {
            Self::from_table(path, choices)?
        };
        let Profile { spacing, heights } = &measured.profile;
        // Instruments write such numbers as -9999 where they have no reading.
        match heights.windows(2).position(|pair| (pair[1] - pair[0]).abs() > spacing.max(1.0)) {
            Some(at) => Err(refuse(format!(
                "jumps by over a meter after {:.2} m; check the unit, and leave missing heights empty",
                measured.start + at as f64 * spacing
            ))),
            None => Ok(measured),
        }
    }

    /// The IRI of a stretch of the profile, which starts `lead_in` after the profile does.
    pub fn iri(&self, lead_in: f64, stretch: &Profile) -> Iri {
        let Some(points) = &self.uneven_points else { return Iri::new(stretch) };
        let (from, to) = (self.start + lead_in, self.start + lead_in + stretch.length());
        let slack = 1e-6 * stretch.spacing;
        let inside = points.iter().filter(|point| from + slack < point[0] && point[0] < to - slack);
        let (first, last) = ([from, stretch.at(0.0)], [to, stretch.at(stretch.length())]);
        Iri::from_points(
            &[&first].into_iter().chain(inside).chain([&last]).copied().collect::<Vec<_>>(),
        )
    }

    /// The profile to drive over, which follows an uneven survey's own points closely.
    pub(crate) fn into_driven(self) -> Profile {
        let steps = self.profile.heights.len() - 1;
        match &self.uneven_points {
            Some(points) => resampled(points, (DETAIL * steps).min(MOST_HEIGHTS)),
            None => self.profile,
        }
    }

    /// A table in meters that reads back as the same road.
    pub(crate) fn to_csv(&self) -> String {
        let mut csv = Csv::with_header(["distance_m", "height_m"]);
        let mut add = |point: &[f64; 2]| csv.numbers(point).end_row();
        match &self.uneven_points {
            Some(points) => points.iter().for_each(add),
            None => (self.profile.heights.iter().enumerate()).for_each(|(at, &height)| {
                add(&[self.start + at as f64 * self.profile.spacing, height])
            }),
        }
        csv.into_string()
    }

    fn from_crg(path: &Path, offset: Option<f64>, distance: f64) -> Result<Self, String> {
        let mut track = CrgTrack::open(path, offset)?;
        // One height over the limit is enough to be refused.
        track.continue_to(((distance / track.spacing).round() as usize).min(MOST_HEIGHTS) + 1)?;
        let CrgTrack { start, spacing, heights, .. } = track;
        let points = heights.into_iter().enumerate();
        Self::from_points(
            points.map(|(at, height)| [start + at as f64 * spacing, height]).collect(),
        )
    }

    fn from_table(path: &Path, choices: &ProfileChoices) -> Result<Self, Error> {
        let refuse = |message: String| Error::in_file(path, message);
        let table = Table::read(path, choices.sheet)?;
        let columns = find_columns(path, &table, choices)?;
        let mut warnings = Vec::new();
        let mut unit = |chosen: Option<&str>, index: usize| {
            let column = &table.columns()[index];
            let labeled = words(column).iter().rev().find_map(|word| meters_in(word));
            let Some(chosen) = chosen else {
                return match column.unit.as_ref().filter(|_| labeled.is_none()) {
                    Some(unit) => Err(refuse(format!(
                        "gives `{}` in `{unit}`, which is no known unit of length",
                        column.name
                    ))),
                    None => Ok(labeled),
                };
            };
            let meters = meters_in(&chosen.trim().to_lowercase()).ok_or_else(|| {
                let known = UNITS.map(|(names, _)| names[0]).join(", ");
                refuse(format!("cannot be read in `{chosen}`; use one of {known}"))
            })?;
            if labeled.is_some_and(|labeled| labeled != meters) {
                warnings.push(format!("`{}` is read in {chosen}, against its header", column.name));
            }
            Ok::<_, Error>(Some(meters))
        };
        let units =
            [unit(choices.distance_unit, columns[0])?, unit(choices.height_unit, columns[1])?];

        let numbers = table.numbers(&columns)?;
        let (mut points, mut is_rising) = (Vec::<[f64; 2]>::new(), None);
        for (row, pair) in numbers.chunks(2).enumerate().filter(|(_, pair)| !pair[0].is_nan()) {
            let point = [0, 1].map(|axis| pair[axis] * units[axis].unwrap_or(1.0));
            if let Some(axis) = point.iter().position(|value| value.abs() > 1e9) {
                return Err(table.error(row, columns[axis], "is beyond any road; correct it"));
            }
            match points.last() {
                Some(last) if *last == point => continue,
                Some(&[last, _]) => {
                    let rises = point[0] > last;
                    if point[0] == last || *is_rising.get_or_insert(rises) != rises {
                        let advice = "repeats a distance or turns back; keep one pass, in order";
                        return Err(table.error(row, columns[0], advice));
                    }
                }
                None => {}
            }
            points.push(point);
        }
        let unplaced = numbers.chunks(2).filter(|pair| pair[0].is_nan()).count();
        if unplaced > 0 {
            warnings.push(format!("{unplaced} of {} rows lack a distance", table.rows()));
        }
        if is_rising == Some(false) {
            points.reverse();
        }
        let mut measured = Self::from_points(points).map_err(refuse)?;
        warnings.extend(assume_meters(&measured.profile, units).map_err(refuse)?);
        measured.warnings.extend(warnings);
        Ok(measured)
    }

    /// From rising distances, with NaN for a missing height.
    fn from_points(mut points: Vec<[f64; 2]>) -> Result<Self, String> {
        let given = points.len();
        points.retain(|[_, height]| height.is_finite());
        let [[start, _], .., [end, _]] = points[..] else {
            return Err("has fewer than two heights; a profile needs a row for each".to_owned());
        };
        let mut steps: Vec<_> = points.windows(2).map(|pair| pair[1][0] - pair[0][0]).collect();
        let usual = *steps.select_nth_unstable_by((points.len() - 2) / 2, f64::total_cmp).1;
        let widest = WIDEST_GAP.max(5.0 * usual) * (1.0 + 1e-6);
        if let Some(gap) = points.windows(2).find(|pair| pair[1][0] - pair[0][0] > widest) {
            return Err(format!(
                "has no height between {:.2} and {:.2} m, and only {widest:.2} m can be bridged; \
                 fill the gap, or keep one side of it",
                gap[0][0], gap[1][0]
            ));
        }
        // A gap counts as the steps that it lacks.
        let count: f64 = steps.iter().map(|step| (step / usual).round().max(1.0)).sum();
        if !(usual > 0.0 && count < MOST_HEIGHTS as f64) {
            return Err(format!("is over the limit of {MOST_HEIGHTS} evenly spaced heights"));
        }
        // Distances are often rounded, so a grid is told by the places and not by the steps.
        let is_near = |distance: f64, place: f64, count: f64| {
            ((distance - start) / (end - start) * count - place).abs() <= 0.05
        };
        let is_even = (points.iter().enumerate())
            .all(|(at, point)| is_near(point[0], at as f64, steps.len() as f64));
        let is_on_grid = is_even
            || points.iter().all(|&[distance, _]| {
                is_near(distance, ((distance - start) / (end - start) * count).round(), count)
            });
        let profile = match is_even {
            true => Profile {
                spacing: (end - start) / steps.len() as f64,
                heights: points.iter().map(|[_, height]| *height).collect(),
            },
            false if is_on_grid => resampled(&points, count as usize),
            false => resampled(&points, ((end - start) / usual).round().min(count) as usize),
        };
        let mut warnings = Vec::new();
        if points.len() < given {
            let missing = given - points.len();
            warnings.push(format!("{missing} of {given} heights are missing; gaps are bridged"));
        } else if is_on_grid && !is_even {
            let missing = profile.heights.len().saturating_sub(given);
            warnings.push(format!("{missing} rows are missing; gaps are bridged"));
        }
        if !is_on_grid {
            warnings.push(format!(
                "the distances are uneven, so the spectrum is of heights interpolated every {:.4} m",
                profile.spacing
            ));
        }
        Ok(Self { profile, start, uneven_points: (!is_on_grid).then_some(points), warnings })
    }
}

/// Heights at so many equal steps from the first point to the last, linear between the points.
fn resampled(points: &[[f64; 2]], steps: usize) -> Profile {
    let (start, mut before) = (points[0][0], 0);
    let spacing = (points[points.len() - 1][0] - start) / steps as f64;
    let interpolated = |at: usize| {
        let distance = start + at as f64 * spacing;
        while before + 2 < points.len() && points[before + 1][0] <= distance {
            before += 1;
        }
        let ([from, low], [to, high]) = (points[before], points[before + 1]);
        low + (high - low) * (distance - from) / (to - from)
    };
    Profile { spacing, heights: (0..=steps).map(interpolated).collect() }
}

/// The columns of distance and of height.
fn find_columns(path: &Path, table: &Table, choices: &ProfileChoices) -> Result<[usize; 2], Error> {
    let columns = table.columns();
    let says = |index: usize, known: &[&str]| {
        words(&columns[index]).iter().any(|word| known.contains(&word.as_str()))
    };
    let has_header = columns.iter().any(|column| column.is_named);
    let find = |name: Option<&str>| name.map(|name| table.find(name)).transpose();
    let (distance, height) = (find(choices.distance_column)?, find(choices.column)?);
    // A nameless column under a header counts the rows.
    let mut open: Vec<_> = (0..columns.len())
        .filter(|&index| matches!(columns[index].content, Content::Numbers | Content::Mixed))
        .filter(|&index| columns[index].is_named == has_header)
        .filter(|&index| ![distance, height].contains(&Some(index)))
        .filter(|&index| !says(index, &["time", "t", "index", "sample", "id", "date"]))
        .collect();
    if open.len() + distance.iter().chain(&height).count() < 2 {
        return Err(Error::in_file(
            path,
            "needs a column of distances and one of heights, such as `distance_m` and `height_mm`",
        ));
    }
    let mut choose = |chosen: Option<usize>, known: &[&str], key: &str, first_will_do: usize| {
        let named: Vec<_> = open.iter().copied().filter(|&index| says(index, known)).collect();
        let index = match (chosen, &named[..]) {
            (Some(index), _) | (None, &[index]) => index,
            (None, []) if open.len() <= first_will_do => open[0],
            _ => {
                let names: Vec<_> = open.iter().map(|&at| columns[at].name.as_str()).collect();
                let (names, advice) = (names.join("`, `"), setting(key));
                return Err(Error::in_file(path, format!("has `{names}`; pick one with {advice}")));
            }
        };
        open.retain(|&other| other != index);
        Ok(index)
    };
    let first_will_do = if has_header { 2 } else { usize::MAX };
    let distance = choose(distance, &DISTANCE_WORDS, "distance-column", first_will_do)?;
    Ok([distance, choose(height, &HEIGHT_WORDS, "column", 1)?])
}

/// Numbers without a unit are meters only if that makes a usual road of them. Millimeters,
/// centimeters and inches cannot be told apart, since roads differ by more than they do.
fn assume_meters(profile: &Profile, units: [Option<f64>; 2]) -> Result<Option<String>, String> {
    let is_imperial = units.iter().flatten().any(|meters| meters.log10().fract().abs() > 1e-9);
    let unclear = |what: &str| {
        let advice = setting(&format!("{what}-unit"));
        format!(
            "gives no unit for its {what}s, and they do not seem to be meters; put the unit in \
             the header, or give {advice}"
        )
    };
    if units[0].is_none() && (is_imperial || !(0.004..=1.001).contains(&profile.spacing)) {
        return Err(unclear("distance"));
    }
    let is_usual = || Iri::new(profile).between(0.0, profile.length()) <= ROUGHEST_UNLABELED;
    if units[1].is_none() && (is_imperial || !is_usual()) {
        return Err(unclear("height"));
    }
    let assumed = match units {
        [Some(_), Some(_)] => return Ok(None),
        [None, Some(_)] => "distances",
        [Some(_), None] => "heights",
        [None, None] => "distances and heights",
    };
    Ok(Some(format!("the profile's {assumed} have no unit, and are taken as meters")))
}

/// The words of a column's name and unit, in lower case.
fn words(column: &Column) -> Vec<String> {
    let label = format!("{} {}", column.name, column.unit.as_deref().unwrap_or_default());
    let words = label.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn meters_in(unit: &str) -> Option<f64> {
    UNITS.iter().find(|(names, _)| names.contains(&unit)).map(|(_, meters)| *meters)
}

/// A choice as it is typed, in both places.
fn setting(option: &str) -> String {
    format!("--{option} (in a ride file, `{}`)", option.replace('-', "_"))
}
