//! The ONNX file format, as far as this crate reads it.

pub mod decode;
pub mod external;
pub mod index;
pub mod proto;
pub mod tensor;
