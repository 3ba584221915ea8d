//! An ONNX file as a [`Model`], run by `rten` on the processor.

use std::path::Path;

use outflank_eval::{Margins, Model};
use outflank_store::{FileError, Problem, fingerprint_file};
use rten::{Dimension, Value};

/// A loaded file.
pub struct Onnx {
    model: rten::Model,
    fingerprint: String,
}

impl Onnx {
    /// Whether a file has the ending of one.
    pub fn claims(path: &Path) -> bool {
        path.extension().is_some_and(|end| end.eq_ignore_ascii_case("onnx"))
    }

    /// Reads a model with one input, whose first dimension is free. Its first output is used.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let refuse = |why: String| Problem::Other(why).at(path);
        let mut fingerprint = fingerprint_file(path)?;
        // Exporters may put the numbers beside the graph.
        for data in ["onnx.data", "onnx_data"].map(|end| path.with_extension(end)) {
            if data.is_file() {
                fingerprint += &fingerprint_file(&data)?;
            }
        }
        let model = rten::Model::load_file(path)
            .map_err(|why| refuse(format!("cannot be run as ONNX: {why}")))?;
        if model.input_ids().len() != 1 {
            let inputs = model.input_ids().len();
            return Err(refuse(format!(
                "the model has {inputs} inputs; it must have one, float32 [N, 2, H, W]"
            )));
        }
        if let Some([Dimension::Fixed(size), ..]) = model.input_shape(0).as_deref() {
            return Err(refuse(format!(
                "the model takes only batches of {size}; export it with a free first dimension, in PyTorch with `dynamic_shapes`"
            )));
        }
        Ok(Self { model, fingerprint })
    }
}

impl Model for Onnx {
    fn fingerprint(&self) -> Option<String> {
        Some(self.fingerprint.clone())
    }

    fn evaluate(&self, planes: Vec<f32>, shape: [usize; 4]) -> Result<Margins, String> {
        let input = Value::from_shape(shape, planes).expect("the planes have this shape");
        let failed = |why| format!("failed on float32 planes of the shape {shape:?}: {why}");
        let output = self.model.run_one(input.into(), None).map_err(failed)?;
        let tensor = output.into_tensor::<f32>().ok_or("gave no float32 margins")?;
        let shape = rten_tensor::Layout::shape(&tensor).to_vec();
        Ok((tensor.into_data(), shape))
    }
}
