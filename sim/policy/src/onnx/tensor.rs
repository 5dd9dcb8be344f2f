//! The numbers in a stored tensor.

use half::f16;

use super::proto::Tensor;

/// An ONNX element type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element(pub i32);

impl Element {
    pub const FLOAT32: Self = Self(1);
    pub const UINT8: Self = Self(2);
    pub const INT8: Self = Self(3);
    pub const INT32: Self = Self(6);
    pub const INT64: Self = Self(7);
    pub const STRING: Self = Self(8);
    pub const BOOL: Self = Self(9);
    pub const FLOAT16: Self = Self(10);
    pub const FLOAT64: Self = Self(11);

    pub fn is_float(self) -> bool {
        matches!(self, Self::FLOAT16 | Self::FLOAT32 | Self::FLOAT64)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::FLOAT32 => "float32",
            Self::UINT8 => "uint8",
            Self::INT8 => "int8",
            Self::INT32 => "int32",
            Self::INT64 => "int64",
            Self::STRING => "string",
            Self::BOOL => "bool",
            Self::FLOAT16 => "float16",
            Self::FLOAT64 => "float64",
            _ => "unsupported type",
        }
    }
}

impl Tensor {
    /// How many elements the dimensions promise.
    pub fn count(&self) -> Option<usize> {
        self.dimensions
            .iter()
            .try_fold(1_usize, |count, size| count.checked_mul(usize::try_from(*size).ok()?))
    }

    pub fn size_bytes(&self) -> Option<usize> {
        let element_bytes = match Element(self.element) {
            Element::FLOAT16 => 2,
            Element::FLOAT32 => 4,
            Element::FLOAT64 | Element::INT64 => 8,
            _ => return None,
        };
        self.count()?.checked_mul(element_bytes)
    }

    /// The elements as `f32`, if they are floats and as many as promised.
    pub fn floats(&self) -> Option<Vec<f32>> {
        let values = match (Element(self.element), self.raw_data.is_empty()) {
            (Element::FLOAT32, true) => self.float_data.clone(),
            (Element::FLOAT32, false) => self.raw(f32::from_le_bytes),
            (Element::FLOAT64, true) => {
                self.double_data.iter().map(|value| *value as f32).collect()
            }
            (Element::FLOAT64, false) => self.raw(|bytes| f64::from_le_bytes(bytes) as f32),
            (Element::FLOAT16, true) => {
                self.int32_data.iter().map(|bits| f16::from_bits(*bits as u16).into()).collect()
            }
            (Element::FLOAT16, false) => self.raw(|bytes| f16::from_le_bytes(bytes).into()),
            _ => return None,
        };
        (Some(values.len()) == self.count()).then_some(values)
    }

    pub fn integers(&self) -> Option<Vec<i64>> {
        (Element(self.element) == Element::INT64).then(|| {
            if self.raw_data.is_empty() {
                self.int64_data.clone()
            } else {
                self.raw(i64::from_le_bytes)
            }
        })
    }

    fn raw<const BYTES: usize, T>(&self, convert: impl Fn([u8; BYTES]) -> T) -> Vec<T> {
        self.raw_data.as_chunks().0.iter().copied().map(convert).collect()
    }
}
