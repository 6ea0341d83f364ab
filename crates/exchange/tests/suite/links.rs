//! Arms, links and rods whose names leave their part in the linkage open.

use crate::*;

/// Each link's two ends: the lower two, the upper two, and the toe link.
const LINKS: [[[f64; 3]; 2]; 5] = [
    [[40.0, 340.0, 195.0], [20.0, 715.0, 175.0]],
    [[-300.0, 420.0, 215.0], [-40.0, 700.0, 190.0]],
    [[130.0, 430.0, 520.0], [45.0, 680.0, 535.0]],
    [[-130.0, 440.0, 530.0], [-5.0, 675.0, 540.0]],
    [[170.0, 360.0, 300.0], [150.0, 700.0, 295.0]],
];

fn links(names: &str) -> String {
    let link = |(name, ends): (&str, [[f64; 3]; 2])| {
        rows(&[("chassis", ends[0]), ("knuckle", ends[1])], |end, [x, y, z]| {
            format!("{name} {end},{x},{y},{z}")
        })
    };
    names.split('|').zip(LINKS).map(link).collect::<String>() + "wheel center,0,770,300\n"
}

fn adams_axes() -> Options {
    Options { axes: "adams".parse().ok(), ..Options::default() }
}

#[test]
fn five_links_keep_their_own_ends_whatever_they_are_called() {
    let (a, b) = (
        ["lower_a", "lower_b", "upper_a", "upper_b"],
        ["lower_b", "lower_a", "upper_b", "upper_a"],
    );
    for (names, ours) in [
        ("Lower link|Trailing link|Upper link|Upper trailing link|Toe link", a),
        ("Spring link|Trailing arm|Camber link|Upper leading link|Toe link", a),
        ("Lower arm|Lower front arm|Upper arm|Upper front arm|Toe link", b),
        ("Lower link|Lower lateral link|Upper link|Camber link|Toe link", b),
    ] {
        let car = Car::with(&links(names), &adams_axes());
        for (link, [inner, outer]) in ours.into_iter().zip(LINKS) {
            car.assert_near(&format!("points.{link}_inner"), &inner);
            car.assert_near(&format!("points.{link}_outer"), &outer);
        }
    }
}

#[test]
fn no_joint_is_left_out_in_silence() {
    let sixth = table(&CAR) + "Trailing link inner,-500,400,150\nTrailing link outer,-40,570,140\n";
    assert!(refusal(&sixth).contains("has no place"));
    let strut = "Lower arm inner,-10,370,175\nLower arm outer,-5,715,160\nTension rod inner,310,385,190\n\
                 Tension rod outer,30,690,160\nStrut top,42,565,830\nStrut lower,8,635,400\n\
                 Tie rod inner,165,330,262\nTie rod outer,135,690,255\n";
    let error = try_import("car.csv", strut, &adams_axes()).unwrap_err();
    assert!(error.contains("two lower ball joints"), "{error}");
    // A bolt is no link.
    Car::of(&(table(&CAR) + "Upright top front,-9,570,300\n")).assert_points(&CAR);
}

#[test]
fn links_that_claim_one_point_are_not_taken_for_two_corners() {
    let text =
        links("Lower arm|Trailing arm|Camber arm|Guide arm|Toe arm") + "Spring top,30,540,700\n";
    assert!(refusal(&text).contains("both claim `lca_outer`"), "{}", refusal(&text));
}

#[test]
fn an_arms_third_point_is_its_ball_joint() {
    for names in
        [["LCA front", "LCA rear", "LCA apex"], ["LCA leading", "LCA trailing", "Lower king pin"]]
    {
        let mut points = CAR;
        points.iter_mut().zip(names).for_each(|(point, name)| point.0 = name);
        Car::of(&table(&points)).assert_points(&CAR);
    }
    let unknown = table(&CAR).replace("lca_outer", "Q7");
    assert!(refusal(&(unknown + "LCA inner,-5,215,117.5\n")).contains("no row for `lca_outer`"));
}

#[test]
fn a_third_point_on_a_strut_only_repeats_its_axis() {
    let strut = [
        ("Strut slider point", [4.0, 540.0, 320.0]),
        ("Strut top point", [20.0, 500.0, 640.0]),
        ("Strut lower end point", [0.0, 550.0, 240.0]),
    ];
    let car = Car::of(&table(&[&CAR[..3], &CAR[6..9], &strut].concat()));
    car.assert_points(&[("strut_top", strut[1].1), ("strut_lower", strut[2].1)]);
}

#[test]
fn a_spring_on_a_rocker_never_goes_on_an_arm() {
    let spring = table(&CAR[..9]) + "Shock bellcrank,0,215,520\nShock chassis,0,30,510\n";
    assert!(all_of(&spring).warnings[0].text.contains("a spring is made up"));
    let rod = "Push strut outer,0,530,150\nPush strut inner,0,275,480\nRocker pivot,0,210,440\n";
    Car::of(&(spring + rod)).assert_says("layout = \"push_rod\"");
}

#[test]
fn a_trailing_link_with_two_camber_links_is_one_piece_with_the_upright() {
    let car = Car::of(
        "name,x,y,z\ntrailing_link_front,520,300,340\nupper_camber_link_inboard,-130,70,430\n\
         upper_camber_link_outboard,-50,540,360\nlower_camber_link_inboard,-130,70,340\n\
         lower_camber_link_outboard,-45,545,245\nshock_inboard,60,270,740\n\
         shock_outboard,10,490,370\nwheel_center,0,630,300\n",
    );
    car.assert_says("axle = \"rear\"");
    car.assert_says("spring_lower = \"upright\"");
    car.assert_near("points.trailing_pivot", &[-520.0, 300.0, 340.0]);
    car.assert_near("points.lower_a_outer", &[45.0, 545.0, 245.0]);
    car.assert_near("points.upper_a_inner", &[130.0, 70.0, 430.0]);
}
