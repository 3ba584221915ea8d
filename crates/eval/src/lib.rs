//! Features, evaluators and the weights file.
