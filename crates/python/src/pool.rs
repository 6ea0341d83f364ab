//! The threads for work that Python's own thread waits for.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use rayon::ThreadPool;

use crate::errors::raised;

/// Does work on every core, with Python's lock released. A forked process has none of its parent's
/// threads, so it gets a pool of its own.
pub fn on_every_core<R: Send>(py: Python, work: impl FnOnce() -> R + Send) -> PyResult<R> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut held = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let pool = match &*held {
        Some((process, pool)) if *process == std::process::id() => pool.clone(),
        _ => {
            jounce::keep_freed_memory();
            let pool = rayon::ThreadPoolBuilder::new()
                .build()
                .map_err(|cause| raised(jounce::Error::NoResult(cause.to_string())))?;
            let pool = Arc::new(pool);
            std::mem::forget(held.replace((std::process::id(), pool.clone())));
            pool
        }
    };
    drop(held);
    Ok(py.detach(|| pool.install(work)))
}
