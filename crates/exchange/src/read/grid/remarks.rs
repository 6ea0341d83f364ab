//! Reads a line that has neither points nor a quantity: a title, a unit or an attachment.

use table::why_no_number;

use super::line::{Line, texts};
use super::state::{Context, Findings};
use super::stated_units;
use crate::names::{Claim, CornerLabel, Name, TIE_ROD, words};
use crate::read::facts::{Fact, Quantity, Statement};
use crate::text::{described, one_line};
use crate::units;

/// Takes what the line says about the lines below it. One that may hold data is listed as unread.
pub(super) fn read(line: &Line, context: &mut Context, findings: &mut Findings) {
    let texts = texts(&line.cells);
    let whole_line = described(&line.place, &texts.join(" "));
    note_column_corners(line, context);
    if !line.has_numbers() {
        note_units(line, &texts, context, findings);
    }

    // What was meant as the wheelbase, say, must not give way to an assumed one in silence.
    if let [name, value, ..] = texts.as_slice()
        && value.contains(char::is_numeric)
        && let Some((quantity, _)) = Quantity::named(name, "")
    {
        let is_meant_as_number = value.chars().all(|it| it.is_numeric() || "-.,".contains(it));
        match is_meant_as_number && !quantity.is_incidental() {
            true => {
                findings.note_fault(format!("{}: `{value}` {}", line.place, why_no_number(value)))
            }
            false => findings.unread.push(whole_line),
        }
    } else if line.has_numbers() {
        findings.unread.push(whole_line);
    } else if let Some(statement) = attachment(&texts) {
        findings.facts.push(Fact {
            sheet: context.sheet,
            ..Fact::new(whole_line, context.section, statement)
        });
    } else if let [title, rest @ ..] = texts.as_slice()
        && rest.iter().all(|text| CornerLabel::of_title(text) == CornerLabel::default())
    {
        context.section = CornerLabel::of_title(title).or(context.section);
        context.heading.clone_from(title);
        // It may as well be a point whose coordinates were never filled in.
        if matches!(Name::of(title).claim(), Some(Claim::Point(_))) {
            findings.unread.push(described(&line.place, title));
        }
    }
}

/// Remembers the corners of a line such as `Setup | Front | Rear`.
fn note_column_corners(line: &Line, context: &mut Context) {
    let corner_in = |text: &str| {
        let words = words(text);
        CornerLabel::is_all(&words).then(|| CornerLabel::among(&words))
    };
    let corners: Vec<_> = line.cells.iter().map(|cell| corner_in(&cell.text)).collect();
    if corners.iter().flatten().count() > 1 {
        context.column_corners = corners;
    }
}

/// Remembers the units that a line of text states.
fn note_units(line: &Line, texts: &[String], context: &mut Context, findings: &mut Findings) {
    let has_points = !findings.rows.is_empty();
    // A line of units may stand right below the header.
    for set in &mut context.sets {
        let [x, y, z] = set.columns.map(|column| line.text(column));
        if !has_points && x == y && y == z && units::may_be_unit(x) {
            set.unit = Some(x.to_owned());
        }
    }
    if let Some(unit) = stated_units::length(texts, has_points) {
        findings.first_length_unit.get_or_insert_with(|| unit.clone());
        context.length_unit = Some(unit);
    }
    if let Some(unit) = stated_units::angle(texts, &context.heading) {
        findings.angle_factor = units::degrees(&unit);
        if findings.angle_factor.is_none() {
            let (place, unit) = (&line.place, one_line(&unit));
            findings
                .note_fault(format!("{place}: `{unit}` is no known unit of angle; use degrees"));
        }
    }
}

/// What a line such as `Tierod Attachment | Chassis` says.
fn attachment(texts: &[String]) -> Option<Statement> {
    let (body, before) = texts.split_last()?;
    let point = before.iter().find_map(|text| match Name::of(text).claim()? {
        Claim::Point(point @ ("pushrod_outer" | "spring_lower" | "droplink_outer")) => Some(point),
        Claim::Either(TIE_ROD) if text.to_lowercase().contains("attach") => Some("tierod_inner"),
        _ => None,
    })?;
    Some(Statement::Attachment { point, body: Name::of(body).body()? })
}
