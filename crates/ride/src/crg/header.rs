//! The text at the start of an OpenCRG file, and the decoding of the rows that it describes.

use super::values::{Values, number};

#[derive(Default)]
pub(super) struct Header {
    /// The section `$ROAD_CRG`.
    pub values: Values,
    /// The section `$ROAD_CRG_MODS`. An empty one differs from none: it switches the defaults off.
    pub modifiers: Option<Values>,
    /// The section `$ROAD_CRG_OPTS`.
    pub options: Option<Values>,
    /// The paths in the section `$ROAD_CRG_FILE`.
    pub references: Vec<String>,
    /// How the rows are encoded, such as `KRBI`.
    format: Option<String>,
    /// The name of each value in a row.
    pub channels: Vec<String>,
}

impl Header {
    /// The header, and the place at which the rows start, if the file has any.
    pub fn read(bytes: &[u8]) -> (Self, Option<usize>) {
        let mut header = Self::default();
        let mut section = String::new();
        let mut bytes_read = 0;
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            bytes_read += line.len();
            if line.starts_with(b"$$$$") {
                return (header, Some(bytes_read));
            }
            let line = String::from_utf8_lossy(line);
            let written = line.split('!').next().unwrap_or_default().trim();
            let line = written.to_lowercase();
            // A path may start with an environment variable, and so with a dollar sign too.
            let is_path = section == "road_crg_file" && line.contains('/');
            if let Some(name) = line.strip_prefix('$').filter(|_| !is_path) {
                name.clone_into(&mut section);
                match name {
                    "road_crg_mods" => _ = header.modifiers.get_or_insert_default(),
                    "road_crg_opts" => _ = header.options.get_or_insert_default(),
                    _ => {}
                }
                continue;
            }
            match section.as_str() {
                _ if line.is_empty() || line.starts_with('*') => {}
                "road_crg" => header.values.read_line(&line),
                "road_crg_mods" => header.modifiers.get_or_insert_default().read_line(&line),
                "road_crg_opts" => header.options.get_or_insert_default().read_line(&line),
                "road_crg_file" => header.read_reference(written),
                "kd_definition" => header.read_definition(&line),
                _ => {}
            }
        }
        (header, None)
    }

    /// A path may be split over lines, so it goes on until it ends in `.crg`.
    fn read_reference(&mut self, line: &str) {
        let is_whole = |path: &str| {
            path.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("crg"))
        };
        match self.references.last_mut() {
            Some(path) if !is_whole(path) && path.len() < 4096 => path.push_str(line),
            _ => self.references.push(line.to_owned()),
        }
    }

    fn read_definition(&mut self, line: &str) {
        match line.split_once(':') {
            Some(("#", format)) => self.format = Some(format.trim().to_uppercase()),
            Some(("d", channel)) => {
                self.channels.push(channel.split(',').next().unwrap_or_default().trim().to_owned());
            }
            _ => {}
        }
    }

    /// Each long section's offset and channel, from right to left.
    pub fn sections(&self, width_scale: f64) -> Result<Vec<(f64, usize)>, String> {
        let names = self.channels.iter().enumerate();
        let names: Vec<_> = names.filter(|(_, name)| name.starts_with("long section")).collect();
        let Some(steps) = names.len().checked_sub(1) else {
            return Err("has no `long section` channel, so no heights".to_owned());
        };
        let right = self.values.number("long_section_v_right")?.unwrap_or(0.0);
        let increment = match self.values.number("long_section_v_left")? {
            Some(left) => (left - right) / steps.max(1) as f64,
            None => self.values.number("long_section_v_increment")?.unwrap_or(0.01),
        };
        let mut sections = Vec::new();
        for (at, (channel, name)) in names.into_iter().enumerate() {
            let named = name.split_once('=').map(|(_, offset)| number(offset)).transpose()?;
            sections.push((width_scale * named.unwrap_or(right + at as f64 * increment), channel));
        }
        sections.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(sections)
    }

    /// Every value. Their count comes from the bytes, never from the header.
    pub fn decode(&self, data: &[u8]) -> Result<Vec<f64>, String> {
        let text = |width: usize| {
            let lines = data.split(|&byte| byte == b'\n');
            let fields = lines.flat_map(|line| line.trim_ascii_end().chunks(width));
            let value = |field: &[u8]| match String::from_utf8_lossy(field) {
                field if field.contains('*') => Ok(f64::NAN),
                field => number(&field),
            };
            fields.map(value).collect()
        };
        match self.format.as_deref().unwrap_or("KRBI") {
            "KRBI" => {
                Ok(data.as_chunks().0.iter().map(|&b| f32::from_be_bytes(b).into()).collect())
            }
            "KDBI" => Ok(data.as_chunks().0.iter().map(|&b| f64::from_be_bytes(b)).collect()),
            "LRFI" => text(10),
            "LDFI" => text(20),
            other => Err(format!("has the format {other}; save it as KRBI, KDBI, LRFI or LDFI")),
        }
    }
}
