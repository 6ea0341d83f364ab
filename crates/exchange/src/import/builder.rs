//! One corner on its way into a suspension file. Each step of an import adds its part to this.

use input::{Message, Source};

use super::corner_points::{CornerPoints, HardPoint};
use super::draft::{Draft, Provenance, point};
use super::geometry::Arm;
use super::layout::{Layout, has_rocker, layout_of};
use crate::names::CAMBER_LINKS;
use crate::read::Statement;

/// A corner, and as much of its file as is drafted.
pub(super) struct Builder<'a> {
    pub corner: &'a CornerPoints<'a>,
    pub layout: Layout,
    pub draft: Draft,
    /// It is false until the axle has been added.
    pub is_rear: bool,
    /// It is zero until the wheel has been added.
    pub tire_radius_mm: f64,
}

impl<'a> Builder<'a> {
    /// Starts a file with the corner's layout, and with the notes on the corner so far.
    pub fn new(corner: &'a CornerPoints<'a>) -> Self {
        let layout = layout_of(corner);
        if layout == Layout::CamberLinks {
            return Self { layout, ..Self::with_parts(corner, CAMBER_LINKS) };
        }
        let mut builder = Self { layout, ..Self::with_parts(corner, "") };
        builder.draft.conclusions.push(format!("the layout is {layout}"));
        builder.draft.set("layout", layout.to_string(), &Provenance::given(""));
        builder
    }

    /// Starts a file from the `text` of its `[parts]`, under a comment that names the layout.
    pub fn with_parts(corner: &'a CornerPoints<'a>, text: &str) -> Self {
        let mut draft = Draft::of(&Source::new("", text).expect("each layout is valid TOML"));
        draft.conclusions.clone_from(&corner.conclusions);
        draft.warnings.clone_from(&corner.warnings);
        if let Some(name) = text.lines().next().and_then(|line| line.strip_prefix("# A ")) {
            draft.conclusions.push(format!("the layout is a {}", name.trim_end_matches('.')));
        }
        Self { corner, layout: Layout::Own, draft, is_rear: false, tire_radius_mm: 0.0 }
    }

    /// Sets the axle: as the corner's label or the file's name says, or else a rear one if there is a
    /// `sign_of_rear`.
    pub fn set_axle(&mut self, named: Option<&'static str>, sign_of_rear: Option<&str>) {
        let (axle, provenance) = match (self.corner.label.axle, named, sign_of_rear) {
            (Some(axle), ..) => (axle, Provenance::given("")),
            (None, Some(axle), _) => (axle, Provenance::given("as the file's name says")),
            (None, None, Some(sign)) => ("rear", Provenance::assumed(sign)),
            (None, None, None) => ("front", Provenance::assumed("")),
        };
        self.draft.set("axle", axle, &provenance);
        self.is_rear = axle == "rear";
    }

    /// Writes one of the file's points under Jounce's `name` for it.
    pub fn place(&mut self, name: &str, hard_point: &HardPoint) {
        let provenance = match self.corner.is_track_assumed {
            true => Provenance::assumed("the distance from the center line"),
            false => Provenance::given(&hard_point.name),
        };
        self.draft.set(&format!("points.{name}"), point(hard_point.at), &provenance);
    }

    /// Places the first of the `sources` that the corner has.
    pub fn require(&mut self, name: &str, sources: &[&str]) -> Result<(), Message> {
        let hard_point = self.corner.use_first(sources).ok_or_else(|| self.corner.missing(name))?;
        self.place(name, hard_point);
        Ok(())
    }

    /// The A-arms that have been placed.
    pub fn arms(&self) -> Vec<Arm> {
        let arm = |body| {
            let [front, rear, ball] =
                ["front", "rear", "outer"].map(|end| self.draft.point(&format!("{body}_{end}")));
            Some(Arm { body, pivots: [front?, rear?], ball: ball? })
        };
        ["lca", "uca"].into_iter().filter_map(arm).collect()
    }

    /// The body that the file puts a point on, in a statement or in the point's name.
    pub fn stated_body(
        &self,
        point: &str,
        hard_point: &HardPoint,
    ) -> Option<(&'static str, Provenance)> {
        let stated = self.corner.fact(|statement| match *statement {
            Statement::Attachment { point: of, body } if of == point => Some(body),
            _ => None,
        });
        let (body, source) =
            stated.or(hard_point.body.map(|body| (body, hard_point.name.clone())))?;
        let exists = match body {
            "lca" | "uca" => self.arms().iter().any(|arm| arm.body == body),
            "rocker" => self.layout != Layout::MacPherson && has_rocker(self.corner),
            "lower_b" => self.layout == Layout::FiveLink,
            _ => true,
        };
        exists.then_some((body, Provenance::Given(source)))
    }
}
