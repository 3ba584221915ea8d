//! Long calls: they run on a thread of their own, while Python's shows their events and hears Ctrl-C.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use outflank::{Control, Event};
use pyo3::prelude::*;

/// How soon Ctrl-C is heard.
const POLL: Duration = Duration::from_millis(50);

/// The exception for one of the library's errors.
pub fn raised(error: outflank::Error) -> PyErr {
    Python::attach(|py| {
        let made = py.import("outflank._errors").and_then(|errors| {
            errors.call_method1("error", (format!("{:?}", error.kind()), error.to_string()))
        });
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// Does `work` without the GIL. Each event goes to `show`, as its kind and its text. An exception
/// there, or Ctrl-C, stops the work in good order and is then raised.
pub fn watched<T: Send>(
    py: Python,
    show: Option<&Bound<PyAny>>,
    work: impl FnOnce(&Control) -> outflank::Result<T> + Send,
) -> PyResult<T> {
    let (sender, events) = mpsc::channel();
    let (teller, events) = (sender.clone(), Mutex::new(events));
    let control = Control::new().on_event(move |event| {
        let _ = teller.send(match event {
            Event::Progress(at) => {
                let total = at.total.map(|total| format!("/{total}")).unwrap_or_default();
                Some(("progress", format!("{}{total} {} {}", at.done, at.unit, at.remark)))
            }
            Event::Note(text) => Some(("note", text.to_owned())),
            Event::Warning(text) => Some(("warning", text.to_owned())),
            Event::Partial(text) => Some(("partial", text.to_owned())),
            _ => return,
        });
    });
    std::thread::scope(|scope| {
        let worker = scope.spawn(|| (work(&control), sender.send(None)).0);
        let mut interruption = None;
        loop {
            let shown = match py
                .detach(|| events.lock().expect("only this thread has it").recv_timeout(POLL))
            {
                Ok(Some(event)) => show.map_or(Ok(()), |show| show.call1(event).map(drop)),
                Err(RecvTimeoutError::Timeout) if !worker.is_finished() => Ok(()),
                _ => break,
            };
            if let Err(error) = shown.and_then(|()| py.check_signals()) {
                control.cancel();
                interruption.get_or_insert(error);
            }
        }
        let outcome =
            py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        interruption.map_or_else(|| outcome.map_err(raised), Err)
    })
}
