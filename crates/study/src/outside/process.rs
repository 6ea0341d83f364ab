//! Runs one program, with a time limit, so that neither it nor its children outlive the caller.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Where a program's standard output and error go, in its folder.
pub(super) const LOG: &str = "simulator.log";

pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Cancelled,
}

/// The names under which Python is installed, in the order in which they are tried. On Windows,
/// `python3` and often `python` only open the Store.
const PYTHONS: [&str; 2] = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };

/// The command that starts a program. A Python script that cannot start itself is given to this
/// machine's Python. On Windows, a name also finds a launcher that ends in `.bat` or `.cmd`.
pub(super) fn command_for(program: &str) -> Command {
    let found = which::which(program).ok();
    let is_script = Path::new(program).extension().is_some_and(|it| it.eq_ignore_ascii_case("py"));
    if is_script && (cfg!(windows) || found.is_none()) {
        let python = PYTHONS.iter().find_map(|name| which::which(name).ok());
        let mut command = Command::new(python.unwrap_or(PYTHONS[0].into()));
        command.arg(program);
        return command;
    }
    Command::new(found.filter(|_| cfg!(windows)).unwrap_or(program.into()))
}

/// Runs `command` in `folder`. An error means that it could not be started.
pub(super) fn run(
    mut command: Command,
    folder: &Path,
    limit: Duration,
    cancelled: &AtomicBool,
) -> io::Result<Ending> {
    let log = File::create(folder.join(LOG))?;
    command.current_dir(folder).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    #[cfg(unix)]
    let _guard = Guard::watch(&mut command)?;
    let (mut child, start) = (command.spawn()?, Instant::now());
    #[cfg(windows)]
    let _job = job_of(&child).inspect_err(|_| drop(child.kill()))?;
    let ending = loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Ending::Exited(status));
        } else if cancelled.load(Ordering::Relaxed) {
            break Ending::Cancelled;
        } else if start.elapsed() > limit {
            break Ending::TimedOut;
        }
        std::thread::sleep(
            (start.elapsed() / 50).clamp(Duration::from_micros(500), Duration::from_millis(50)),
        );
    };
    child.kill()?;
    child.wait()?;
    Ok(ending)
}

/// The last lines that a program printed, which usually say why it failed.
pub(super) fn last_words(folder: &Path) -> Option<String> {
    use io::{Read, Seek};
    const LINES: usize = 3;
    const BYTES: u64 = 600;

    let mut log = File::open(Some(folder.join(LOG)).filter(|log| log.is_file())?).ok()?;
    let (start, mut tail) = (log.metadata().ok()?.len().saturating_sub(BYTES), Vec::new());
    log.seek(io::SeekFrom::Start(start)).and_then(|_| log.read_to_end(&mut tail)).ok()?;
    let text = String::from_utf8_lossy(&tail);
    let lines: Vec<_> =
        text.split(char::is_control).map(str::trim).filter(|line| !line.is_empty()).collect();
    (!lines.is_empty()).then(|| lines[lines.len().saturating_sub(LINES)..].join(" | "))
}

/// A job that holds the program and all that it starts. Windows ends them when the job's handle
/// closes, which it does however the caller ends.
#[cfg(windows)]
fn job_of(child: &Child) -> io::Result<win32job::Job> {
    use std::os::windows::io::AsRawHandle;

    let mut limits = win32job::ExtendedLimitInfo::new();
    let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
    // This fails for a program that has ended already, and then there is nothing to hold.
    _ = job.assign_process(child.as_raw_handle() as isize);
    Ok(job)
}

/// Leads the program's process group, and kills the whole group when its input closes. The system
/// closes that however the caller ends, even by `kill -9`.
#[cfg(unix)]
struct Guard(Child);

#[cfg(unix)]
impl Guard {
    fn watch(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", "read -r line; kill -KILL 0"]).process_group(0);
        let guard =
            guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(guard.id().cast_signed());
        Ok(Self(guard))
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes its input first. If that fails, the guard is already gone.
        let _ = self.0.wait();
    }
}
