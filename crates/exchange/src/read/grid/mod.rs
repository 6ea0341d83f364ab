//! Finds hard points in a sheet that was laid out for people: blocks of rows under x, y and z,
//! among titles, remarks and other numbers.
//!
//! ```text
//! Front suspension                      a remark: here a title, which names the corner
//! Point       X (mm)  Y (mm)  Z (mm)    a header, which names a set of coordinate columns
//! LCA front   -150    210     115       a row of points
//! Wheelbase   1550                      a row with a quantity
//! ```

mod header;
mod line;
mod members;
mod points;
mod quantities;
mod remarks;
mod state;
mod stated_units;

pub(super) use self::line::{Cell, Line};
use self::state::{Context, Findings};

/// Reads a sheet's lines from first to last. A text file's one sheet has no `name`.
pub(super) fn scan(sheet: usize, name: Option<&str>, lines: &[Line]) -> Findings {
    let mut context = Context::new(sheet, name);
    let mut findings = Findings::default();
    for (index, line) in lines.iter().enumerate() {
        let two_above = &lines[index.saturating_sub(2)..index];
        // Each reader says whether the line is of its kind, and the first that does has it.
        let is_read = header::read(line, two_above, &mut context, &mut findings)
            || quantities::read(line, &context, &mut findings);
        if is_read {
            continue;
        } else if points::read(line, &mut context, &mut findings) {
            quantities::read_beside_points(line, &context, &mut findings);
        } else {
            remarks::read(line, &mut context, &mut findings);
        }
    }
    members::title_ends(&mut findings.rows);
    findings
}
