//! A generation that is stopped part way.

use std::path::Path;
use std::sync::mpsc;

use outflank_eval::Kind;
use outflank_job::{Control, Event, RunFolder};
use outflank_learn::{Run, Settings, State, Totals};

/// Works on a first generation, up to the `last` activity. Gives the games that it found trained on.
fn work(folder: &Path, last: &'static str) -> u64 {
    let mut settings = Settings::usual(&"othello,size=4x6".parse().unwrap(), None, 1);
    (settings.generation_games, settings.rating_pairs) = (Some(300), Some(10));
    settings.training = settings.training.with_model(Kind::Neural);
    let mut run = Run::open(State::of(folder, settings, None).unwrap(), None).unwrap();
    let (stopper, (trained, found)) = (Control::new(), mpsc::channel());
    let control = stopper.clone().on_event(move |event| {
        let Event::Progress(progress) = event else { return };
        if progress.remark.contains("training") {
            trained.send(progress.done).unwrap();
        }
        if progress.remark.contains(last) {
            stopper.stop();
        }
    });
    run.advance(Totals::default(), &control).unwrap();
    found.try_recv().unwrap()
}

#[test]
fn training_goes_on_from_where_it_was_to_the_same_weights() {
    let [cut, whole] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    assert_eq!(["training", "rating", "none"].map(|last| work(cut.path(), last)), [0, 300, 375]);
    work(whole.path(), "none");
    let [cut, whole] = [&cut, &whole].map(|folder| {
        let folder = RunFolder(folder.path().into());
        [folder.weights(1), folder.matches()].map(|file| std::fs::read(file).unwrap())
    });
    assert!(cut == whole);
}
