//! A wireframe as a STEP file (ISO 10303-214): one part, whose shape is a set of points and lines.

use std::fmt::Write;

use glam::DVec3;

use super::hard_points::HardPoints;
use super::wireframe::{Wireframe, plain};

/// Everything but the geometry. Entity 15 is the set of points and lines, and those follow from 20 on.
const OPENING: &str = "\
ISO-10303-21;
HEADER;
FILE_DESCRIPTION(('Suspension hard points'),'2;1');
FILE_NAME('suspension','',(''),(''),'Jounce','Jounce','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN { 1 0 10303 214 1 1 1 1 }'));
ENDSEC;
DATA;
#1=APPLICATION_CONTEXT('automotive design');
#2=APPLICATION_PROTOCOL_DEFINITION('international standard','automotive_design',2000,#1);
#3=PRODUCT_CONTEXT('',#1,'mechanical');
#4=PRODUCT('suspension','suspension','',(#3));
#5=PRODUCT_DEFINITION_FORMATION('','',#4);
#6=PRODUCT_DEFINITION_CONTEXT('part definition',#1,'design');
#7=PRODUCT_DEFINITION('design','',#5,#6);
#8=PRODUCT_DEFINITION_SHAPE('','',#7);
#9=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.));
#10=(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.));
#11=(NAMED_UNIT(*)SI_UNIT($,.STERADIAN.)SOLID_ANGLE_UNIT());
#12=UNCERTAINTY_MEASURE_WITH_UNIT(LENGTH_MEASURE(1.E-06),#9,'distance_accuracy_value','');
#13=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT((#12))\
GLOBAL_UNIT_ASSIGNED_CONTEXT((#9,#10,#11))REPRESENTATION_CONTEXT('','3D'));
#14=GEOMETRICALLY_BOUNDED_WIREFRAME_SHAPE_REPRESENTATION('suspension',(#15),#13);
#16=SHAPE_DEFINITION_REPRESENTATION(#8,#14);
";

struct Entities {
    text: String,
    last: usize,
}

impl Entities {
    /// Adds an entity, and returns the reference to it.
    fn add(&mut self, entity: String) -> String {
        self.last += 1;
        _ = writeln!(self.text, "#{}={entity};", self.last);
        format!("#{}", self.last)
    }

    /// A real number in STEP must have its decimal point.
    fn add_vector(&mut self, kind: &str, name: &str, DVec3 { x, y, z }: DVec3) -> String {
        self.add(format!("{kind}('{}',({x:.9},{y:.9},{z:.9}))", plain(name)))
    }
}

/// `frame` has the axes. Its unit must be mm, as the file declares.
pub(super) fn model(wireframe: &Wireframe, frame: &HardPoints) -> String {
    let (mut entities, mut members) = (Entities { text: OPENING.into(), last: 19 }, Vec::new());
    for point in wireframe.points() {
        members.push(entities.add_vector(
            "CARTESIAN_POINT",
            &point.name,
            frame.converted(point.at).into(),
        ));
    }
    for corner in &wireframe.corners {
        for (part, ends) in &corner.lines {
            let ends = ends.map(|end| DVec3::from(frame.converted(end)));
            let [from, to] = ends.map(|end| entities.add_vector("CARTESIAN_POINT", "", end));
            let (along, length) = (ends[1] - ends[0]).normalize_and_length();
            let direction = entities.add_vector("DIRECTION", "", along);
            let vector = entities.add(format!("VECTOR('',{direction},1.)"));
            let line = entities.add(format!("LINE('',{from},{vector})"));
            members.push(entities.add(format!(
                "TRIMMED_CURVE('{}_{}',{line},({from},PARAMETER_VALUE(0.)),\
                 ({to},PARAMETER_VALUE({length:.9})),.T.,.CARTESIAN.)",
                corner.name,
                plain(part)
            )));
        }
    }
    let members = members.join(",\n");
    format!(
        "{}#15=GEOMETRIC_CURVE_SET('',({members}));\nENDSEC;\nEND-ISO-10303-21;\n",
        entities.text
    )
}
