//! A task, as JavaScript steps it.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use js_sys::{Array, Float64Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::{headroom, to_js};
use crate::Result;
use crate::format::Directory;
use crate::source::errands::queue::with_queue;
use crate::source::task::{StepEnd, Task};
use crate::source::{SourceId, SourceRange};

/// Work that advances a step at a time. Freeing it cancels it.
#[wasm_bindgen]
pub struct Job {
    task: Option<Task<'static, JsValue>>,
    output: Output,
}

impl Job {
    pub fn new(work: impl Future<Output = Result<JsValue>> + 'static) -> Job {
        Job::writing(|_| work)
    }

    /// A job whose written bytes go to the host after each step.
    pub fn writing<F: Future<Output = Result<JsValue>> + 'static>(
        work: impl FnOnce(Output) -> F,
    ) -> Job {
        let output = Output::default();
        Job { task: Some(Task::new(Box::pin(work(output.clone())))), output }
    }
}

#[wasm_bindgen]
impl Job {
    /// Gives `{ done, value?, missing?, wanted?, hasErrands?, progress?, output? }`, or throws `{ code, path, message }`.
    pub fn step(&mut self) -> Result<JsValue> {
        let mut task = self.task.take().ok_or_else(|| error!(Closed, "This job has ended."))?;
        let mut answer = match task.step() {
            StepEnd::Done(value) => vec![("done", true.into()), ("value", value?)],
            StepEnd::Continue { needs, progress } => {
                self.task = Some(task);
                headroom::provide();
                let bounds: Vec<f64> = needs
                    .ranges
                    .iter()
                    .flat_map(|SourceRange { source, range }| {
                        [f64::from(*source), range.start as f64, range.end as f64]
                    })
                    .collect();
                let mut answer = vec![("done", false.into())];
                answer.extend(
                    (!bounds.is_empty())
                        .then(|| ("missing", Float64Array::from(&bounds[..]).into())),
                );
                answer.extend(
                    (!needs.files.is_empty()).then(|| ("wanted", to_js::plain(&needs.files))),
                );
                answer.extend(
                    with_queue(|queue| queue.is_busy()).then(|| ("hasErrands", true.into())),
                );
                answer.extend(progress.map(|progress| ("progress", to_js::plain(&progress))));
                answer
            }
        };
        let output = self.output.written().take();
        if !output.is_empty() {
            answer.push(("output", output.iter().collect::<Array>().into()));
        }
        Ok(to_js::object(&answer))
    }

    /// Hands over the bytes of a missing range.
    pub fn supply(&mut self, source: SourceId, offset: f64, bytes: Vec<u8>) {
        if let Some(task) = &mut self.task {
            task.supply(source, offset as u64, bytes);
        }
    }
}

/// What a job has written since its last step.
#[derive(Clone, Default)]
pub struct Output(Arc<Mutex<Written>>);

/// Bytes leave wasm memory, which never shrinks, as soon as there are this many.
const CHUNK_BYTES: usize = 1 << 20;

#[derive(Default)]
struct Written {
    /// Bytes and, before those of each file of a folder, its key.
    chunks: Vec<JsValue>,
    rest: Vec<u8>,
}

impl Written {
    fn end_chunk(&mut self) {
        if !self.rest.is_empty() {
            self.chunks.push(Uint8Array::from(&self.rest[..]).into());
            self.rest.clear();
        }
    }

    fn take(&mut self) -> Vec<JsValue> {
        self.end_chunk();
        std::mem::take(&mut self.chunks)
    }
}

impl Output {
    /// Gives the host a value in place of bytes.
    pub fn hand_over(&self, value: JsValue) {
        self.written().chunks.push(value);
    }

    fn written(&self) -> std::sync::MutexGuard<'_, Written> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Directory for Output {
    fn begin_file(&self, key: &str) {
        let mut written = self.written();
        written.end_chunk();
        written.chunks.push(key.into());
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut written = self.written();
        if written.rest.len() + bytes.len() > CHUNK_BYTES {
            written.end_chunk();
        }
        match bytes.len() {
            ..CHUNK_BYTES => written.rest.extend_from_slice(bytes),
            _ => written.chunks.push(Uint8Array::from(bytes).into()),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
