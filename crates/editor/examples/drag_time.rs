//! Times the frames of a drag, each with its reply as JSON, and prints the 95th percentile in
//! seconds. `benchmarks/run.py` runs this.

use std::error::Error;
use std::time::Instant;

use input::Source;
use jounce_editor::{Editor, Files, Request};

const FRAMES: usize = 120;
/// Each point goes round a circle of this radius, in mm.
const RADIUS_MM: f64 = 12.0;

/// Drags each point that a fit may move in turn.
fn drag_seconds(editor: &mut Editor) -> Result<f64, Box<dyn Error>> {
    let reply = editor.handle(Request::Show).map_err(|it| it.message)?;
    let points = reply.sheet.into_iter().flat_map(|sheet| sheet.points).zip(reply.frame.points);
    let mut seconds = Vec::new();
    for (point, [_, y, z]) in points.filter(|(point, _)| point.bounds.is_some()) {
        for frame in 0..FRAMES {
            let (sin, cos) = (std::f64::consts::TAU * frame as f64 / FRAMES as f64).sin_cos();
            let to = [None, Some(y + RADIUS_MM * sin), Some(z + RADIUS_MM * (1.0 - cos))];
            let start = Instant::now();
            let reply = editor.handle(Request::Drag { key: point.key.clone(), to });
            std::hint::black_box(serde_json::to_vec(&reply.map_err(|it| it.message)?)?);
            seconds.push(start.elapsed().as_secs_f64());
        }
    }
    seconds.sort_by(f64::total_cmp);
    Ok(*seconds.get(seconds.len() * 95 / 100).ok_or("the study frees no point")?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let study = Source::read(std::env::args().nth(1).ok_or("name a study")?.as_ref())?;
    let mut editor = Editor::new(Files::around(study, "".into())?)?;
    // The bands are met first, since that is when a user would hold them.
    let fit = editor.fit().and_then(|task| task.run(&mut foundation::progress::unobserved));
    let taken = fit
        .and_then(|it| editor.offer(it))
        .and_then(|()| editor.handle(Request::Take { choice: 0 }));
    taken.map_err(|it| it.message)?;
    let plain = drag_seconds(&mut editor)?;
    editor.handle(Request::Hold { on: true }).map_err(|it| it.message)?;
    println!(r#"{{"plain": {plain}, "held": {}}}"#, drag_seconds(&mut editor)?);
    Ok(())
}
