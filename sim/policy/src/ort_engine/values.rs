//! Converts rows of `f32` to and from the types that a model declares.

use std::borrow::Cow;
use std::fmt::Debug;

use half::f16;
use ort::session::SessionInputValue;
use ort::value::{
    DynValue, DynValueTypeMarker, PrimitiveTensorElementType, Shape, Tensor, TensorRef,
};

use crate::Port;
use crate::binding::{Batch, Feed};
use crate::onnx::tensor::Element;
use crate::port::Kind;
use crate::state::State;

/// Lends `values` to the runtime where they are already in the form it wants.
pub fn input<'a>(
    feed: &Feed,
    values: &'a [f32],
    rows: usize,
) -> ort::Result<SessionInputValue<'a>> {
    match (feed.element, feed.batch) {
        (Element::FLOAT32, Batch::Absent | Batch::Dynamic | Batch::Fixed(1)) => {
            Ok(TensorRef::from_array_view((shape(feed, rows), values))?.into())
        }
        _ => owned_input(feed, values.into(), rows),
    }
}

pub fn owned_input(
    feed: &Feed,
    values: Vec<f32>,
    rows: usize,
) -> ort::Result<SessionInputValue<'static>> {
    // A fixed batch is filled with copies. In a duel they are of one row, so that no other can sway it.
    let values = match feed.batch {
        Batch::Fixed(fixed) => {
            values.iter().copied().cycle().take(values.len() / rows * fixed).collect()
        }
        _ => values,
    };
    converted(feed.element, shape(feed, rows), values)
}

/// `values` are in the tensor's own order.
pub fn state_input(
    state: &State,
    values: Vec<f32>,
    rows: usize,
) -> ort::Result<SessionInputValue<'static>> {
    let size = |(axis, size): (usize, &usize)| if Some(axis) == state.batch_axis { rows } else { *size } as i64;
    converted(state.element, state.shape.iter().enumerate().map(size).collect(), values)
}

fn converted(
    element: Element,
    shape: Shape,
    values: Vec<f32>,
) -> ort::Result<SessionInputValue<'static>> {
    fn tensor<T: PrimitiveTensorElementType + Clone + Debug + 'static>(
        shape: Shape,
        values: Vec<f32>,
        convert: fn(f32) -> T,
    ) -> ort::Result<SessionInputValue<'static>> {
        Ok(Tensor::from_array((shape, values.into_iter().map(convert).collect::<Vec<T>>()))?.into())
    }
    match element {
        Element::FLOAT16 => tensor(shape, values, f16::from_f32),
        Element::FLOAT64 => tensor(shape, values, f64::from),
        Element::BOOL => tensor(shape, values, |value| value != 0.0),
        Element::UINT8 => tensor(shape, values, |value| value as u8),
        Element::INT8 => tensor(shape, values, |value| value as i8),
        Element::INT32 => tensor(shape, values, |value| value as i32),
        Element::INT64 => tensor(shape, values, |value| value as i64),
        _ => tensor(shape, values, |value| value),
    }
}

fn shape(feed: &Feed, rows: usize) -> Shape {
    let batch = match feed.batch {
        Batch::Absent => None,
        Batch::Fixed(rows) => Some(rows),
        Batch::Dynamic => Some(rows),
    };
    batch.iter().chain(&feed.row_shape).map(|size| *size as i64).collect()
}

/// The output's numbers, row after row.
pub fn output<'a>(
    port: &Port,
    value: &'a DynValue,
    class_names: &[String],
) -> ort::Result<Cow<'a, [f32]>> {
    Ok(match port.kind {
        Kind::ClassMap { named, .. } => {
            let mut scores = Vec::new();
            for row in value.try_extract_sequence::<DynValueTypeMarker>()? {
                if named {
                    let mut pairs = row.try_extract_key_values::<String, f32>()?;
                    pairs.sort_by_key(|(label, _)| {
                        class_names.iter().position(|name| name == label)
                    });
                    scores.extend(pairs.iter().map(|(_, score)| score));
                } else {
                    let mut pairs = row.try_extract_key_values::<i64, f32>()?;
                    pairs.sort_by_key(|(label, _)| *label);
                    scores.extend(pairs.iter().map(|(_, score)| score));
                }
            }
            scores.into()
        }
        Kind::Tensor { element: Element::FLOAT16, .. } => {
            value.try_extract_tensor::<f16>()?.1.iter().map(|score| score.to_f32()).collect()
        }
        Kind::Tensor { element: Element::FLOAT64, .. } => {
            value.try_extract_tensor::<f64>()?.1.iter().map(|score| *score as f32).collect()
        }
        _ => value.try_extract_tensor::<f32>()?.1.into(),
    })
}
