//! A history with so many objectives that its candidates are screened.

use foundation::progress::unobserved;
use foundation::random::stream;
use input::{Document, Source};
use jounce_process::{History, Skill, train};
use rand::RngExt;

const FILE: &str = r#"data = "line"
controllable = ["heater", "speed"]
observed = ["humidity"]
agent.updates = 10
objectives = { straight.target = 0, stepped.target = 0, humid.target = 0 }
"#;

/// The heater follows the humidity. `humid` depends on that alone, in a way that no line can follow.
fn skills(threads: usize) -> Vec<Skill> {
    let mut random = stream(1, 0);
    let mut table = "heater,speed,humidity,straight,stepped,humid\n".to_owned();
    for _ in 0..600 {
        let [speed, humidity, play, noise] = [(); 4].map(|()| random.random_range(-1.0..1.0_f64));
        let heater = (4.0 * humidity).sin() + 0.15 * play;
        let [straight, stepped, humid] =
            [speed, (6.0 * speed).sin().signum(), (4.0 * humidity).sin()]
                .map(|quality| quality + 0.05 * noise);
        table += &format!("{heater},{speed},{humidity},{straight},{stepped},{humid}\n");
    }
    let source = Source::new("process.toml", FILE).unwrap().with_linked("line", table);
    let history = History::from_source(&source).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| train(&history, 0, &mut unobserved).unwrap().skills)
}

#[test]
fn the_networks_that_a_model_or_its_baseline_needs_are_kept_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(skills);
    assert!(one.iter().all(|skill| skill.score > 0.9), "{one:?}");
    assert!(one.iter().map(|skill| skill.settings_add_skill).eq([true, true, false]));
    assert!(one.iter().zip(&three).all(|(one, three)| one.predicted == three.predicted));
}
