//! Tires against their own definitions, and `.tir` files as people save them.

use input::File;
use jounce_tire::{Contact, Side, SimpleTire, Tire};
use rand::RngExt;

const SIMPLE: SimpleTire = SimpleTire {
    unloaded_radius_mm: 300.0,
    vertical_rate_n_per_mm: 200.0,
    load_n: 4000.0,
    friction: 1.1,
    load_sensitivity: 0.1,
    cornering_stiffness_n_per_deg: 1200.0,
    camber_stiffness_n_per_deg: 70.0,
    trail_mm: 30.0,
    relaxation_length_mm: 450.0,
    rolling_resistance: 0.012,
};

const FILE: &str = "[UNITS]\nLENGTH = 'meter'\nFORCE = 'newton'\nMASS = 'kg'\n[MODEL]\nFITTYP = 61 $ 6.1\n\
    TYRESIDE = 'RIGHT'\n[DIMENSION]\nUNLOADED_RADIUS = 0.3\n[VERTICAL]\nFNOMIN = 4000\n\
    VERTICAL_STIFFNESS = 2e+005\n[COEFFICIENTS]\nPCX1 = 1.6\nPDX1 = 1.1\nPKX1 = 20\nPCY1 = 1.3\n\
    PDY1 = 1\nPKY1 = -20\nPKY2 = 2\nPHY1 = 0.003\nPVY3 = -0.3\nQDZ1 = 0.1\nQCZ1 = 1.2\nQSX1 = 0.01\n";

fn read(text: &str) -> Result<Tire, input::Error> {
    Tire::open(&File::in_memory("a.tir", text))
}

fn random_contacts(tire: &Tire) -> Vec<Contact> {
    let mut rng = foundation::random::stream(1, 0);
    let contact = |_| Contact {
        slip_ratio: rng.random_range(-1.2..1.2_f64).powi(3),
        slip_angle: rng.random_range(-1.2..1.2_f64).powi(3),
        inclination: rng.random_range(-0.4..0.4),
        ..tire.rolling(rng.random_range(-500.0..30_000.0))
    };
    (0..2003).map(contact).collect()
}

#[test]
fn a_simple_tire_has_the_numbers_that_it_was_given() {
    let tire = Tire::from(SIMPLE);
    let loads = tire.curves().figures.loads;
    let (nominal, doubled) = (&loads[1], &loads[3]);
    for (found, given) in [
        (nominal.cornering_stiffness_n_per_deg, 1200.0),
        (nominal.camber_stiffness_n_per_deg, 70.0),
        (nominal.lateral_friction, 1.1),
        (nominal.longitudinal_friction, 1.1),
        (doubled.lateral_friction, 0.99),
        (nominal.trail_mm, 30.0),
        (nominal.relaxation_length_mm, 450.0),
        (tire.forces(Side::Left, tire.rolling(4000.0)).my, -0.012 * 4000.0 * 0.3),
    ] {
        assert!((found / given - 1.0).abs() < 5e-3, "{found} against {given}");
    }
}

#[test]
fn forces_oppose_the_slip_and_stay_within_friction_at_any_input() {
    let tire = Tire::from(SIMPLE);
    let upright = |contact| Contact { inclination: 0.0, ..contact };
    for contact in random_contacts(&tire).into_iter().map(upright) {
        let forces = tire.forces(Side::Left, contact);
        assert!(forces.fx * contact.slip_ratio >= 0.0 && forces.fy * contact.slip_angle <= 0.0);
        assert!(forces.fx.hypot(forces.fy) <= 1.21 * contact.load.max(0.0) + 1e-6, "{contact:?}");
    }
}

#[test]
fn lanes_give_the_scalar_forces_and_the_other_side_their_mirror_image() {
    let tire = read(FILE).unwrap();
    let contacts = random_contacts(&tire);
    for (contact, in_lanes) in contacts.iter().zip(tire.forces_of_many(Side::Right, &contacts)) {
        let flipped = Contact {
            slip_angle: -contact.slip_angle,
            inclination: -contact.inclination,
            ..*contact
        };
        let mirrored = tire.forces(Side::Left, flipped).row();
        for ((own, other), sign) in
            in_lanes.row().iter().zip(mirrored).zip([1.0, -1.0, -1.0, -1.0, 1.0])
        {
            assert!((own - sign * other).abs() < 1e-6, "{contact:?}");
        }
    }
}

#[test]
fn a_file_in_other_units_case_or_line_ends_is_the_same_tire() {
    let in_mm =
        FILE.replace("'meter'", "'mm'").replace("= 0.3\n[V", "= 300\n[V").replace("2e+005", "200");
    let clean = read(FILE).unwrap();
    for text in [in_mm, FILE.to_lowercase(), FILE.replace('\n', "\r\n"), FILE.replace("1.6", "1,6")]
    {
        let (other, contact) = (
            read(&text).unwrap(),
            Contact { slip_ratio: 0.05, slip_angle: 0.05, ..clean.rolling(3000.0) },
        );
        assert_eq!(
            other.forces(Side::Left, contact).row(),
            clean.forces(Side::Left, contact).row()
        );
        assert_eq!(other.vertical_rate(220e3), 2e5);
    }
}

#[test]
fn a_bad_file_names_its_fault() {
    for (from, to, cause) in [
        ("FITTYP = 61", "FITTYP = 70", "FITTYP = 70"),
        ("PKY1 = -20", "", "PKY1"),
        ("PDX1 = 1.1", "PDX1 = high", "a.tir:15: PDX1 is not a number"),
        ("= 0.3\n[V", "= 300\n[V", "UNLOADED_RADIUS of 300 m"),
        ("[MODEL]", "", "is no tire file"),
    ] {
        let message = read(&FILE.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
