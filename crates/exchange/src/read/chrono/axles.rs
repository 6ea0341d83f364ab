//! Chrono's templates that no built-in layout fits: trailing arms and solid axles. Each is a
//! `[parts]` table in `layouts/`, with the keys that give its points.

use glam::DVec3;
use serde_json::{Map, Value};

use super::json::{bushing_rates, value_as};
use crate::names::CAMBER_LINKS;
use crate::read::facts::{Statement, Statements};
use crate::read::parsed::{OwnLayout, ParsedFile, Row};
use crate::rounding::without_noise;

/// One of Jounce's points, and the part and the key that give it.
type Source = (&'static str, &'static str, &'static str);

pub(super) struct Template {
    pub name: &'static str,
    /// A part and a key that the file must have too.
    needs: Option<(&'static str, &'static str)>,
    /// The text of a suspension file that has only the layout.
    layout: &'static str,
    /// The body that Chrono's keys seat the spring and the shock on.
    seat: &'static str,
    /// Points of the left corner, which Chrono mirrors as Jounce does.
    mirrored: &'static [Source],
    /// Points of the parts that the car has only one of. They stay on their side.
    single: &'static [Source],
    /// The keys that give bushings, by the bushings' points.
    bushings: &'static [Source],
    /// What the user should know of the translation.
    note: Option<&'static str>,
}

const fn template(name: &'static str, layout: &'static str, seat: &'static str) -> Template {
    Template {
        name,
        needs: None,
        layout,
        seat,
        mirrored: &[],
        single: &[],
        bushings: &[],
        note: None,
    }
}

const SEMI_TRAILING_ARM: Template = Template {
    mirrored: &[
        ("arm_inner", "Trailing Arm", "Location Chassis Inner"),
        ("arm_outer", "Trailing Arm", "Location Chassis Outer"),
    ],
    ..template("SemiTrailingArm", include_str!("../../../layouts/semi_trailing_arm.toml"), "Arm")
};

const FOUR_LINK_AXLE: Template = Template {
    mirrored: &[
        ("lower_chassis", "Lower Link", "Location Chassis"),
        ("lower_axle", "Lower Link", "Location Axle"),
        ("upper_chassis", "Upper Link", "Location Chassis"),
        ("upper_axle", "Upper Link", "Location Axle"),
        ("kingpin_lower", "Knuckle", "Location Lower"),
        ("kingpin_upper", "Knuckle", "Location Upper"),
    ],
    note: Some("the knuckles are held straight ahead, so the axle does not steer"),
    ..template("SolidAxle", include_str!("../../../layouts/four_link_axle.toml"), "Axle")
};

/// The first that fits a file is used.
pub(super) const TEMPLATES: [Template; 9] = [
    Template {
        needs: Some(("Trailing Arm", "Bushing Data")),
        layout: include_str!("../../../layouts/bushed_semi_trailing_arm.toml"),
        bushings: &[("arm_pivot", "Trailing Arm", "Bushing Data")],
        ..SEMI_TRAILING_ARM
    },
    SEMI_TRAILING_ARM,
    Template {
        mirrored: &[
            ("trailing_pivot", "Trailing Arm", "Location Chassis"),
            ("lower_a_inner", "Lower Link", "Location Chassis"),
            ("lower_a_outer", "Lower Link", "Location Arm"),
            ("upper_a_inner", "Upper Link", "Location Chassis"),
            ("upper_a_outer", "Upper Link", "Location Arm"),
        ],
        bushings: &[
            ("trailing_pivot", "Trailing Arm", "Bushing Data Chassis"),
            ("lower_a_inner", "Lower Link", "Bushing Data Chassis"),
            ("lower_a_outer", "Lower Link", "Bushing Data Arm"),
            ("upper_a_inner", "Upper Link", "Bushing Data Chassis"),
            ("upper_a_outer", "Upper Link", "Bushing Data Arm"),
        ],
        ..template("ThreeLinkIRS", CAMBER_LINKS, "Arm")
    },
    Template {
        mirrored: &[
            ("lower_chassis", "Longitudinal Link", "Location Chassis"),
            ("lower_axle", "Longitudinal Link", "Location Axle"),
            ("triangle_chassis", "Triangular Link", "Location Chassis"),
            ("triangle_axle", "Triangular Link", "Location Axle"),
        ],
        ..template(
            "SolidThreeLinkAxle",
            include_str!("../../../layouts/triangle_axle.toml"),
            "Axle",
        )
    },
    Template {
        needs: Some(("Trackbar", "Location Axle")),
        layout: include_str!("../../../layouts/panhard_four_link_axle.toml"),
        single: &[
            ("panhard_chassis", "Trackbar", "Location Chassis"),
            ("panhard_axle", "Trackbar", "Location Axle"),
        ],
        ..FOUR_LINK_AXLE
    },
    FOUR_LINK_AXLE,
    Template {
        mirrored: &[
            ("arb_pivot", "Anti Roll Bar", "Location Chassis"),
            ("droplink_bar", "Anti Roll Bar", "Location Axle"),
        ],
        single: &[
            ("guide_center", "Axle Tube", "COM"),
            ("panhard_chassis", "Panhard Rod", "Location Chassis"),
            ("panhard_axle", "Panhard Rod", "Location Axle"),
        ],
        note: Some(
            "two sliders and a hinge keep the axle in its vertical plane, and a drop link takes the \
             place of the bar's sliding end",
        ),
        ..template("RigidPanhardAxle", include_str!("../../../layouts/guided_axle.toml"), "Axle")
    },
    Template {
        single: &[
            ("tube_ball", "Axle Tube", "Location Connector Chassis"),
            ("panhard_chassis", "Panhard Rod", "Location Connector Chassis"),
            ("panhard_axle", "Panhard Rod", "Location Connector Axle"),
        ],
        ..template("PushPipeAxle", include_str!("../../../layouts/torque_tube_axle.toml"), "Axle")
    },
    Template {
        single: &[
            ("tube_ball", "Axle Tube", "Location Connector Chassis"),
            ("watt_a_chassis", "Watt Mechanism", "Location Left Link to Chassis"),
            ("watt_a_crank", "Watt Mechanism", "Location Left Link to Center"),
            ("watt_b_chassis", "Watt Mechanism", "Location Right Link to Chassis"),
            ("watt_b_crank", "Watt Mechanism", "Location Right Link to Center"),
        ],
        note: Some(
            "the Watt's crank turns about its middle; anti-squat is a live axle's until you add the \
             drive shaft's points",
        ),
        ..template("DeDionAxle", include_str!("../../../layouts/watt_axle.toml"), "Axle")
    },
];

impl Template {
    pub fn fits(&self, file: &Map<String, Value>) -> bool {
        let has = |(part, key)| file.get(part).and_then(|part: &Value| part.get(key)).is_some();
        file.get("Template").is_some_and(|name| name == self.name) && self.needs.is_none_or(has)
    }

    /// Gives `parsed` this layout, and its points under Jounce's names and in Jounce's axes. Returns
    /// what else the file states, and the places of the keys that were read.
    pub fn read(
        &self,
        file: &Map<String, Value>,
        parsed: &mut ParsedFile,
    ) -> Result<(Statements, Vec<String>), String> {
        let seat = format!("Location {}", self.seat);
        let mut sources = vec![("wheel_center", "Spindle", "COM")];
        sources.extend([
            ("spring_lower", "Spring", &*seat),
            ("spring_top", "Spring", "Location Chassis"),
        ]);
        if file.contains_key("Shock") {
            sources.extend([
                ("damper_lower", "Shock", &*seat),
                ("damper_top", "Shock", "Location Chassis"),
            ]);
        }
        sources.extend(self.mirrored);
        let mirrored = sources.into_iter().map(|source| (source, 1.0));
        let mut layout = OwnLayout { text: self.layout, points: Vec::new() };
        // Chrono's x points forward and its y to the left, in meters.
        for ((name, part, key), side) in mirrored.chain(self.single.iter().map(|&it| (it, -1.0))) {
            let place = format!("{part} {key}");
            let value = file.get(part).and_then(|part| part.get(key));
            let value = value.ok_or_else(|| format!("has no `{key}` under `{part}`; add it"))?;
            let at = DVec3::from(value_as::<[f64; 3]>(&place, value)?)
                * DVec3::new(-1e3, side * 1e3, 1e3);
            add_point(parsed, &mut layout, name, place, at);
        }
        let mut read: Vec<_> = parsed.rows.iter().map(|row| row.place.clone()).collect();

        let mut statements = Vec::new();
        for &(point, part, key) in self.bushings {
            let Some(data) = file[part].get(key) else { continue };
            let place = format!("{part} {key}");
            let (linear_n_per_mm, held, free) = bushing_rates(&place, data)?;
            // A hinge is free about its z, a universal joint holds only the link's spin, and a ball is free.
            let rotational_nmm_per_deg = match point {
                "arm_pivot" => [held, held, free],
                "lower_a_inner" | "upper_a_inner" => [held, free, free],
                _ => [free; 3],
            };
            read.push(place.clone());
            statements.push((
                place,
                Statement::Bushing { arm: point, linear_n_per_mm, rotational_nmm_per_deg },
            ));
        }
        if let Some(rate) =
            file.get("Anti Roll Bar").and_then(|bar| bar.get("Rotational Stiffness"))
        {
            let place = "Anti Roll Bar Rotational Stiffness".to_owned();
            let rate_nm_per_deg = value_as::<f64>(&place, rate)?.to_radians();
            read.push(place.clone());
            statements.push((place, Statement::AntiRollBar { rate_nm_per_deg }));
        }
        add_implied_points(parsed, &mut layout);
        parsed.conclusions.extend(self.note.map(String::from));
        parsed.own_layout = Some(layout);
        Ok((statements, read))
    }
}

fn add_point(
    parsed: &mut ParsedFile,
    layout: &mut OwnLayout,
    name: &'static str,
    place: String,
    at: DVec3,
) {
    layout.points.push(name);
    parsed.rows.push(Row {
        names: vec![place.clone()],
        place,
        at: at.map(without_noise),
        ..Row::default()
    });
}

/// Adds the points that Chrono derives from others, and those that only give an axis.
fn add_implied_points(parsed: &mut ParsedFile, layout: &mut OwnLayout) {
    /// Each is at an offset from the middle of two points, in mm.
    const IMPLIED: [(&str, [&str; 2], [f64; 3], &str); 7] = [
        ("arm_pivot", ["arm_inner", "arm_outer"], [0.0; 3], "between the pivots"),
        ("crank_center", ["watt_a_crank", "watt_b_crank"], [0.0; 3], "between the crank's ends"),
        (
            "crank_axis",
            ["watt_a_crank", "watt_b_crank"],
            [50.0, 0.0, 0.0],
            "behind the crank's center",
        ),
        ("guide_rear", ["guide_center"; 2], [50.0, 0.0, 0.0], "behind the axle's center"),
        ("guide_right", ["guide_center"; 2], [0.0, 50.0, 0.0], "beside the axle's center"),
        ("guide_top", ["guide_center"; 2], [0.0, 0.0, 50.0], "above the axle's center"),
        ("droplink_outer", ["droplink_bar"; 2], [0.0, 0.0, 200.0], "above the bar's end"),
    ];
    for (name, between, offset, place) in IMPLIED {
        let at = |point| Some(parsed.rows[layout.points.iter().position(|it| *it == point)?].at);
        let is_needed = name == "droplink_outer" || layout.text.contains(&format!("\"{name}\""));
        if let (Some(first), Some(second), true) = (at(between[0]), at(between[1]), is_needed) {
            add_point(
                parsed,
                layout,
                name,
                place.to_owned(),
                first.midpoint(second) + DVec3::from(offset),
            );
        }
    }
}
