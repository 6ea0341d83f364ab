//! One track of an OpenCRG surface.
//!
//! A file is a text header, a line of dollar signs, and a row of channels for each step along the
//! reference line: perhaps its heading, slope and banking, and then the heights from right to left.

mod header;
mod modifiers;
mod options;
mod references;
mod values;

use input::File;

use self::header::Header;
use self::modifiers::Modifiers;
pub use self::options::Continuation;
use self::options::Options;
use self::references::Surface;

const NO_DATA: &str = "holds no OpenCRG data";

/// The heights along a line beside the reference line, in m.
#[derive(Clone, Debug, PartialEq)]
pub struct CrgTrack {
    /// The distance `u` of the first height.
    pub start: f64,
    /// The distance between two heights.
    pub spacing: f64,
    /// The heights. One that the surface lacks is NaN.
    pub heights: Vec<f64>,
    /// What the file puts beyond the last height.
    pub continuation: Continuation,
}

impl CrgTrack {
    /// Reads the track `offset` to the left of the reference line, by default the line itself. The
    /// file may refer to others, relative to its own folder. An error is a clause whose subject is the file.
    pub fn open(file: &File, offset: Option<f64>) -> Result<Self, String> {
        let Surface { data, modifiers, options } = Surface::open(file)?;
        let (header, rows) = data.ok_or(NO_DATA)?;
        let modifiers = Modifiers::new(modifiers.as_ref())?;
        let options = Options::new(options.as_ref())?;
        Self::from_rows(&header, &modifiers, &options, &rows, offset)
    }

    /// As [`Self::open`], from the bytes of one file that holds its own rows.
    pub fn read(bytes: &[u8], offset: Option<f64>) -> Result<Self, String> {
        let (header, rows_start) = Header::read(bytes);
        let rows = &bytes[rows_start.ok_or(NO_DATA)?..];
        let modifiers = Modifiers::new(header.modifiers.as_ref())?;
        Self::from_rows(&header, &modifiers, &Options::new(header.options.as_ref())?, rows, offset)
    }

    /// Adds the heights that the file puts beyond its end, until there are `count`. A level road
    /// needs none.
    pub fn continue_to(&mut self, count: usize) -> Result<(), String> {
        let steps = self.heights.len() - 1;
        for at in self.heights.len()..count {
            let (pass, along) = (at / steps, at % steps);
            let source = match self.continuation {
                Continuation::Level => break,
                Continuation::Mirror if pass % 2 == 1 => steps - along,
                Continuation::Mirror | Continuation::Repeat => along,
                Continuation::Step => {
                    return Err("has a step beyond its end, by `BORDER_MODE_U = 1` or \
                                `BORDER_OFFSET_U`; remove that, or shorten `duration_s`"
                        .to_owned());
                }
            };
            self.heights.push(self.heights[source]);
        }
        Ok(())
    }

    fn from_rows(
        header: &Header,
        modifiers: &Modifiers,
        options: &Options,
        data: &[u8],
        offset: Option<f64>,
    ) -> Result<Self, String> {
        let sections = header.sections(modifiers.width_scale)?;
        let (right, left) = (sections[0].0, sections[sections.len() - 1].0);
        let center = if (right..=left).contains(&0.0) { 0.0 } else { 0.5 * (right + left) };
        let offset = offset.unwrap_or(center);
        if !(right - 1e-9..=left + 1e-9).contains(&offset) {
            return Err(format!(
                "has no track at {offset} m; choose one from {right:.3} to {left:.3} m"
            ));
        }
        // The track is interpolated between the long sections `before` and `after` it.
        let after = sections.partition_point(|(place, _)| *place < offset - 1e-9);
        // On a section, a neighbor's missing values must not count.
        let is_on_section = sections[after].0 < offset + 1e-9;
        let before = if is_on_section { after } else { after.saturating_sub(1) };
        let (from, to) = (sections[before].0, sections[after].0);
        let share = if before == after { 0.0 } else { (offset - from) / (to - from) };

        let start = header.values.number("reference_line_start_u")?.unwrap_or(0.0);
        let increment = header.values.number("reference_line_increment")?.unwrap_or(0.01);
        let spacing = increment * modifiers.length_scale;
        if increment <= 0.0 || spacing <= 0.0 {
            return Err("needs a `reference_line_increment` above zero".to_owned());
        }
        let values = header.decode(data)?;
        let width = header.channels.len();
        let held = values.len() / width;
        let rows = match header.values.number("reference_line_end_u")? {
            Some(end) => ((end - start) / increment).round() + 1.0,
            None => held as f64,
        };
        if !(2.0..=held as f64).contains(&rows) {
            return Err(format!(
                "is damaged or cut short: its header needs {rows} rows, and it holds {held}"
            ));
        }
        let channel = |name: &str| header.channels.iter().position(|other| other == name);
        let (slope, banking) = (channel("reference line slope"), channel("reference line banking"));
        // The header's constant serves a surface that has no such channel.
        let constant = |key| header.values.number(key).map(Option::unwrap_or_default);
        let slope = (slope, constant("reference_line_start_s")?);
        let banking = (banking, constant("reference_line_start_b")?);
        let mut elevation = 0.0;
        let heights = values.chunks(width).take(rows as usize).enumerate().map(|(at, row)| {
            let given = |(channel, constant): (Option<usize>, f64)| {
                channel
                    .map(|channel| row[channel])
                    .filter(|value| !value.is_nan())
                    .unwrap_or(constant)
            };
            // A row's slope is that of the step that leads to it.
            elevation += if at == 0 { 0.0 } else { modifiers.slope_scale * given(slope) * spacing };
            let [right, left] = [before, after].map(|at| modifiers.height(row, &sections, at));
            let grid = right + share * (left - right);
            elevation + modifiers.banking_scale * given(banking) * offset + grid
        });
        let mut heights: Vec<_> = heights.collect();
        options.smooth(&mut heights, spacing, elevation);
        Ok(Self { start, spacing, heights, continuation: options.continuation })
    }
}
