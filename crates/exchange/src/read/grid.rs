//! Hard points in a sheet: blocks of rows under x, y and z, among titles and other numbers.

use std::ops::Range;

use table::why_no_number;

use super::{Fact, Quantity, Row, Says, Survey, described, plain, stated_units};
use crate::names::{Claim, Corner, Name, TIE_ROD};
use crate::units::{self, Length};
use crate::words::{runs, squashed, words};

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub text: String,
    pub number: Option<f64>,
}

impl Cell {
    fn is_text(&self) -> bool {
        self.number.is_none() && !self.text.is_empty()
    }
}

/// A row or a column of cells, after the words for its place.
pub(super) type Line = (String, Vec<Cell>);

/// Three columns that hold x, y and z.
#[derive(Clone, Default)]
struct Set {
    columns: [usize; 3],
    corner: Corner,
    /// What its header says besides the axis, which names the point if the row does not.
    name: String,
    /// That, and the nearest text above its columns.
    title: String,
    unit: Option<String>,
}

impl Set {
    fn span(&self) -> Range<usize> {
        let [x, y, z] = self.columns;
        x.min(y).min(z)..x.max(y).max(z) + 1
    }
}

/// One pass down a sheet.
#[derive(Default)]
pub(super) struct Scan {
    pub found: Survey,
    /// How many rows have a name that means a point.
    pub named_points: usize,
    pub fault: Option<String>,
    /// The factor to degrees, if the sheet states a unit for its angles.
    pub angle_unit: Option<f64>,
    /// The unit of length in the latest remark that states one.
    unit: Option<String>,
    sheet: usize,
    is_text_file: bool,
    /// Whether spaces may have split the names into cells.
    is_spaced: bool,
    sets: Vec<Set>,
    /// The corner above each column, in a block such as `Setup | Front | Rear`.
    labels: Vec<Option<Corner>>,
    header_width: usize,
    /// The column that the header calls `unit`.
    unit_column: Option<usize>,
    section: Corner,
    heading: String,
    /// The last text in each column, since a merged cell has it only in its first row.
    above: Vec<String>,
}

impl Scan {
    pub fn new(sheet: usize, name: Option<&str>) -> Self {
        let section = Corner::among(&words(name.unwrap_or_default()));
        Self { sheet, section, is_text_file: name.is_none(), ..Self::default() }
    }

    pub fn run(mut self, lines: &[Line]) -> Self {
        let mut all = lines.iter().flat_map(|(_, cells)| cells);
        self.is_spaced = self.is_text_file && !all.any(|cell| cell.text.contains(' '));
        for (at, (place, cells)) in lines.iter().enumerate() {
            if !self.header(cells, &lines[at.saturating_sub(2)..at])
                && !self.numbers(place, cells)
                && !self.points(place, cells)
            {
                self.remark(place, cells);
            }
        }
        self
    }

    /// Takes a row that names the axes. The rows `before` it may name each set's corner.
    fn header(&mut self, cells: &[Cell], before: &[Line]) -> bool {
        let axes: Vec<_> = cells.iter().map(|cell| axis_of(&cell.text)).collect();
        let columns = |axis| {
            let is = |at: &usize| axes[*at].as_ref().is_some_and(|found| found.0 == axis);
            (0..cells.len()).filter(is).collect::<Vec<_>>()
        };
        let [x, y, z] = [0, 1, 2].map(columns);
        let mut sets = Vec::<Set>::new();
        for ((x, y), z) in x.into_iter().zip(y).zip(z) {
            let (_, own, unit) = axis_of(&cells[x].text).unwrap_or_default();
            let stated = [x, y, z].map(|at| axes[at].as_ref().and_then(|axis| axis.2.clone()));
            let mut sizes = stated.iter().flatten().filter_map(|unit| Length::named(unit));
            if sizes.next().is_some_and(|first| sizes.any(|other| other != first)) {
                self.fault.get_or_insert("its x, y and z are in different units; use one".into());
            }
            // A word in brackets that differs from axis to axis is a direction, and no unit.
            let known = stated.iter().flatten().find(|unit| Length::named(unit).is_some());
            let unit = known.cloned().or(unit.filter(|_| stated.iter().all(|it| *it == stated[0])));
            let title = own.clone();
            let mut set = Set { columns: [x, y, z], name: own, title, unit, ..Set::default() };
            set.corner = Corner::of_title(&set.name);
            let titles = before.iter().rev().map(|(_, cells)| cells.as_slice());
            for row in titles.filter(|row| row.iter().all(|cell| cell.number.is_none())) {
                let title = row.iter().take(set.span().end).rfind(|cell| cell.is_text());
                let title = title.map_or("", |cell| cell.text.as_str());
                set.corner = set.corner.or(Corner::of_title(title));
                if set.title.is_empty() {
                    set.title = title.to_owned();
                }
                let unit = units::in_brackets(title).unwrap_or(title);
                if set.unit.is_none() && Length::named(unit).is_some() {
                    set.unit = Some(unit.to_owned());
                }
                if set.name.is_empty() && Name::of(title).claim().is_some() {
                    set.name = title.to_owned();
                }
            }
            // The same points again, in another unit.
            let size = |set: &Set| set.unit.as_deref().and_then(Length::named);
            let is_conversion = |first: &Set| {
                (first.corner, &first.name) == (set.corner, &set.name)
                    && size(first).zip(size(&set)).is_some_and(|(its, own)| its != own)
            };
            if !sets.iter().any(is_conversion) {
                sets.push(set);
            }
        }
        let Some(first) = sets.first().map(|set| set.corner) else { return false };
        // What every set shares lasts only until a title says otherwise.
        let shared = Corner {
            axle: first.axle.filter(|_| sets.iter().all(|set| set.corner.axle == first.axle)),
            side: first.side.filter(|_| sets.iter().all(|set| set.corner.side == first.side)),
        };
        for Set { corner, .. } in &mut sets {
            corner.axle = corner.axle.filter(|_| shared.axle.is_none());
            corner.side = corner.side.filter(|_| shared.side.is_none());
        }
        let own = Corner::of_title(&cells[0].text);
        self.section = own.or(shared).or(self.section);
        // The title over one of several sets is no heading for the others.
        let titled = sets.iter().filter(|set| set.title == self.heading).count();
        if titled > 0 && titled < sets.len() {
            self.heading.clear();
        }
        self.unit_column = cells
            .iter()
            .position(|cell| ["unit", "units"].contains(&squashed(&cell.text).as_str()));
        (self.sets, self.header_width) = (sets, cells.len());
        self.above.clear();
        self.labels.clear();
        true
    }

    /// Takes a row that gives a number such as the wheelbase.
    fn numbers(&mut self, place: &str, cells: &[Cell]) -> bool {
        let Some(first) = cells.iter().position(|cell| cell.number.is_some()) else { return false };
        let name = texts(&cells[..first]).join(" ");
        let beside = cells.get(first + 1).map_or("", |cell| cell.text.as_str());
        if let Some(unit) = Quantity::unusable_unit(&name, beside) {
            let (name, unit) = (plain(&name), plain(unit));
            let fault = format!("{place}: `{unit}` is no known unit for `{name}`; correct it");
            self.fault.get_or_insert(fault);
        }
        let Some((quantity, factor)) = Quantity::named(&name, beside) else { return false };
        let in_set = |(index, set): (usize, &Set)| {
            let value = set.span().find_map(|at| cells.get(at)?.number)?;
            Some((value, set.corner, Some(index)))
        };
        let mut values: Vec<_> = self.sets.iter().enumerate().filter_map(in_set).collect();
        let numbers: Vec<_> = cells.iter().filter_map(|cell| cell.number).collect();
        let labeled = cells.iter().zip(&self.labels);
        let labeled: Vec<_> =
            labeled.filter_map(|(cell, &label)| Some((cell.number?, label?, None))).collect();
        if numbers.len() > 1 && labeled.len() == numbers.len() {
            values = labeled;
        } else if numbers.iter().all(|&number| number == numbers[0]) {
            values = vec![(numbers[0], Corner::default(), None)];
        } else if values.len() != numbers.len() {
            return false;
        }
        for (value, corner, set) in values {
            let corner = Corner::among(&words(&name)).or(corner).or(self.section);
            let (described, says) =
                (described(place, &name), Says::Number(quantity, value, factor));
            self.found.facts.push(Fact { described, corner, sheet: self.sheet, set, says });
        }
        true
    }

    /// Takes a row of points.
    fn points(&mut self, place: &str, cells: &[Cell]) -> bool {
        let blank = Cell::default();
        let cell = |at: usize| cells.get(at).unwrap_or(&blank);
        // Spaces that separate cells also split names, which shifts the numbers.
        let overflows =
            self.is_text_file && cells.iter().skip(self.header_width).any(|c| c.number.is_some());
        let sets =
            if self.sets.is_empty() || overflows { bare_sets(cells) } else { self.sets.clone() };
        let (mut names, mut from, before) = (Vec::new(), 0, self.found.rows.len());
        let is_shifted = overflows && !self.sets.is_empty() && sets.len() != self.sets.len();
        if is_shifted && Name::of(&texts(cells).join(" ")).claim().is_some() {
            let advice =
                "has more numbers than the header; is a comma both separator and decimal mark?";
            self.fault.get_or_insert(format!("{place}: {advice}"));
        }
        for (index, set) in sets.iter().enumerate() {
            let own = texts(cells.get(from..set.span().start.min(cells.len())).unwrap_or_default());
            let unit_cell =
                self.unit_column.map(|at| &cell(at).text).filter(|it| units::may_be_unit(it));
            let own: Vec<_> = own.into_iter().filter(|text| Some(text) != unit_cell).collect();
            if !own.is_empty() {
                names = own;
            }
            from = set.span().end;
            let after = cells.get(sets[sets.len() - 1].span().end..);
            let mut row = self.named(
                &names,
                set,
                after.filter(|_| sets.len() == 1 || names.is_empty()),
                cells,
            );
            let means_point = row.claim().is_some();
            let values = set.columns.map(cell);
            if let [Some(x), Some(y), Some(z)] = values.map(|cell| cell.number) {
                (row.place, row.set, row.at) = (place.to_owned(), index, [x, y, z].into());
                let beside = &cell(from).text;
                let own_unit = Length::named(beside).filter(|_| !names.is_empty()).map(|_| beside);
                row.unit =
                    unit_cell.or(own_unit).or(set.unit.as_ref()).or(self.unit.as_ref()).cloned();
                row.title.clone_from(&set.title);
                if means_point && self.found.unit.is_none() {
                    self.found.unit.clone_from(&row.unit);
                }
                self.named_points += usize::from(means_point);
                self.found.rows.push(row);
            } else if means_point
                && values.iter().filter(|cell| cell.text.contains(char::is_numeric)).count() > 1
                && let Some(bad) = values.iter().find(|cell| cell.number.is_none())
            {
                let fault = match bad.text.as_str() {
                    "" => "lacks a coordinate; give all three".to_owned(),
                    text => format!(
                        "has `{}`, which {}",
                        plain(text),
                        why_no_number(text).trim_end_matches(", or leave the cell empty")
                    ),
                };
                self.fault.get_or_insert(format!("{place}: `{}` {fault}", plain(&row.name())));
            }
        }
        let found = self.found.rows.len() > before;
        if found {
            let width = sets[0].span().start;
            self.above.resize(width, String::new());
            for (above, cell) in self.above.iter_mut().zip(cells).filter(|(_, c)| c.is_text()) {
                above.clone_from(&cell.text);
            }
        }
        found
    }

    /// A row with its names: those left of its numbers, or else above them or `after` them.
    fn named(&self, names: &[String], set: &Set, after: Option<&[Cell]>, cells: &[Cell]) -> Row {
        let corner = set.corner.or(self.section);
        let heading = self.heading.clone();
        let mut row =
            Row { names: names.into(), heading, corner, sheet: self.sheet, ..Row::default() };
        // ADAMS puts the model's path before a name: `.car.front_axle.ground.hpl_top_mount`.
        for name in &mut row.names {
            if let Some(dot) = [".hpl_", ".hpr_", ".hps_"].iter().find_map(|mark| name.find(mark)) {
                row.corner.axle = Corner::among(&words(&name[..dot])).axle.or(row.corner.axle);
                name.drain(..=dot);
            }
        }
        let names_corner = |text: &String| Corner::is_all(&words(text));
        let merged = self.above.iter().zip(cells).take_while(|(_, cell)| cell.text.is_empty());
        for (above, _) in merged.filter(|(above, _)| !above.is_empty()) {
            match names_corner(above) {
                true => row.names.insert(0, above.clone()),
                false => row.heading.clone_from(above),
            }
        }
        let mut after = texts(after.unwrap_or_default());
        if self.is_spaced && names.is_empty() && cells.len() > self.header_width && after.len() > 1
        {
            after = vec![after.join(" ")];
        }
        // On its own, `LF` is the lower front pivot.
        let has_name = !names.is_empty() || after.len() > 1;
        for corner in after.extract_if(.., |text| has_name && names_corner(text)) {
            row.corner = Corner::among(&words(&corner)).or(row.corner);
        }
        if row.names.iter().all(names_corner) && !set.name.is_empty() && self.sets.len() > 3 {
            // Each set is a point, and not a corner.
            row.names.push(set.name.clone());
        } else if row.claim().is_none() {
            // A description names its point first, and may go on to others.
            let mut openings = after.iter().filter_map(|text| text.split(['(', ';']).next());
            row.names
                .extend(openings.find(|text| Name::of(text).claim().is_some()).map(String::from));
            if row.names.is_empty() {
                row.names = after;
            }
        }
        row
    }

    /// Takes any other row: a title, a unit, an attachment, or something unknown.
    fn remark(&mut self, place: &str, cells: &[Cell]) {
        let texts = texts(cells);
        let text = texts.join(" ");
        let label = |cell: &Cell| {
            let words = words(&cell.text);
            Corner::is_all(&words).then(|| Corner::among(&words))
        };
        let labels: Vec<_> = cells.iter().map(label).collect();
        if labels.iter().flatten().count() > 1 {
            self.labels = labels;
        }
        if cells.iter().all(|cell| cell.number.is_none()) {
            self.note_units(place, cells, &texts);
        }
        // What was meant as the wheelbase, say, must not give way to an assumed one in silence.
        let meant = texts.get(1).filter(|value| {
            value.contains(char::is_numeric) && Quantity::named(&texts[0], "").is_some()
        });
        if let Some(value) = meant.filter(|value| {
            value.chars().all(|letter| letter.is_numeric() || "-.,".contains(letter))
        }) {
            self.fault.get_or_insert(format!("{place}: `{value}` {}", why_no_number(value)));
        } else if meant.is_some() || cells.iter().any(|cell| cell.number.is_some()) {
            self.found.unread.push(described(place, &text));
        } else if let Some(says) = attachment(&texts) {
            let (described, corner) = (described(place, &text), self.section);
            self.found.facts.push(Fact { described, corner, sheet: self.sheet, set: None, says });
        } else if let [title, rest @ ..] = texts.as_slice()
            && rest.iter().all(|text| Corner::of_title(text) == Corner::default())
        {
            self.section = Corner::of_title(title).or(self.section);
            self.heading.clone_from(title);
            if matches!(Name::of(title).claim(), Some(Claim::Point(_))) {
                self.found.unread.push(described(place, title));
            }
        }
    }

    /// Takes the units that a row of text states.
    fn note_units(&mut self, place: &str, cells: &[Cell], texts: &[String]) {
        for set in &mut self.sets {
            let below = set.columns.map(|at| cells.get(at).map_or("", |cell| cell.text.as_str()));
            if below.iter().all(|&unit| unit == below[0] && units::may_be_unit(unit))
                && self.found.rows.is_empty()
            {
                set.unit = Some(below[0].to_owned());
            }
        }
        if let Some(unit) = stated_units::length(texts, !self.found.rows.is_empty()) {
            self.found.unit.get_or_insert_with(|| unit.clone());
            self.unit = Some(unit);
        }
        if let Some(unit) = stated_units::angle(texts, &self.heading) {
            self.angle_unit = units::degrees(&unit);
            if self.angle_unit.is_none() {
                let unit = plain(&unit);
                let fault = format!("{place}: `{unit}` is no known unit of angle; use degrees");
                self.fault.get_or_insert(fault);
            }
        }
    }
}

impl Row {
    fn claim(&self) -> Option<Claim> {
        Name::of(&self.name()).claim()
    }
}

fn texts(cells: &[Cell]) -> Vec<String> {
    cells.iter().filter(|cell| cell.is_text()).map(|cell| cell.text.clone()).collect()
}

/// The axis that a header's cell names, the words before it, and its unit.
fn axis_of(text: &str) -> Option<(usize, String, Option<String>)> {
    const AXES: [[&str; 2]; 3] = [["x", "longitudinal"], ["y", "lateral"], ["z", "vertical"]];
    let words = runs(&text.to_lowercase());
    let axis_in = |word: &str, spelling: usize| {
        let word = ["value", "coord", "pos", "loc"]
            .iter()
            .fold(word, |word, extra| word.trim_start_matches(extra).trim_end_matches(extra));
        AXES.iter().position(|names| names[spelling] == word)
    };
    let find = |spelling| {
        let mut found =
            words.iter().enumerate().filter_map(|(at, w)| Some((at, axis_in(w, spelling)?)));
        found.next().filter(|_| found.next().is_none())
    };
    let (at, axis) = find(0).or_else(|| find(1).filter(|&(at, _)| at == 0 && words.len() < 3))?;
    let (before, after) = (&words[..at], &words[at + 1..]);
    // `X left` is a side, and `Y (left)` a direction.
    let is_side = !text.contains(['(', '[', '+']) && Corner::is_all(after) && axis == 0;
    let name = if before.is_empty() && is_side { after } else { before };
    // In `X (positive in front)`, `in` is no unit.
    let is_unit = |word: &&String| {
        Length::named(word).is_some() && (*word != "in" || after.last() == Some(word))
    };
    let unit = after.iter().rfind(is_unit).map(String::as_str).or(units::in_brackets(text));
    let unit = unit.or(after
        .first()
        .map(String::as_str)
        .filter(|word| after.len() == 1 && units::may_be_unit(word)));
    Some((axis, name.join(" "), unit.map(String::from)))
}

/// The sets of a row without a header: three numbers after a name, or six.
fn bare_sets(cells: &[Cell]) -> Vec<Set> {
    let (mut sets, mut start) = (Vec::new(), 0);
    for run in cells.chunk_by(|a, b| a.number.is_some() == b.number.is_some()) {
        // The row's own number may stand before them.
        let skipped = usize::from(start == 0 && run.len() == 4);
        if run[0].number.is_some() && matches!(run.len() - skipped, 3 | 6) {
            let firsts = (start + skipped..start + run.len()).step_by(3);
            sets.extend(firsts.map(|x| Set { columns: [x, x + 1, x + 2], ..Set::default() }));
        }
        start += run.len();
    }
    sets
}

/// A row such as `Tierod Attachment | Chassis`.
fn attachment(texts: &[String]) -> Option<Says> {
    let (body, before) = texts.split_last()?;
    let point = before.iter().find_map(|text| match Name::of(text).claim()? {
        Claim::Point(point @ ("pushrod_outer" | "spring_lower" | "droplink_outer")) => Some(point),
        Claim::Either(TIE_ROD) if text.to_lowercase().contains("attach") => Some("tierod_inner"),
        _ => None,
    })?;
    Some(Says::Attachment(point, Name::of(body).body()?))
}
