use std::fmt;

use crate::onnx::index::Index;
use crate::onnx::proto::{Dimension, ValueInfo};
use crate::onnx::tensor::Element;

/// One input or output of a model. It displays as `` `obs` float32 [batch, 7] ``.
#[derive(Clone, Debug)]
pub struct Port {
    name: String,
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Tensor {
        element: Element,
        shape: Option<Vec<Dimension>>,
    },
    /// scikit-learn's probabilities: for each row, a map from class label to probability.
    ClassMap {
        classes: usize,
        named: bool,
    },
    Other,
}

impl Dimension {
    pub(crate) fn fixed_size(&self) -> Option<usize> {
        usize::try_from(self.size).ok().filter(|size| *size > 0)
    }
}

impl Port {
    pub(crate) fn new<'a>(value: &'a ValueInfo, index: &Index<'a>) -> Self {
        let tensor = value.kind.as_ref().and_then(|kind| kind.tensor.as_ref());
        let producer = index.producer(index.source(&value.name, &["Identity"]));
        let kind = match (tensor, producer) {
            (Some(tensor), _) => Kind::Tensor {
                element: Element(tensor.element),
                shape: tensor.shape.as_ref().map(|shape| shape.dimensions.clone()),
            },
            (None, Some(node)) if node.operator == "ZipMap" => {
                let names =
                    node.attribute("classlabels_strings").map_or(0, |labels| labels.strings.len());
                let numbers =
                    node.attribute("classlabels_int64s").map_or(0, |labels| labels.integers.len());
                Kind::ClassMap { classes: names + numbers, named: names > 0 }
            }
            _ => Kind::Other,
        };
        Self { name: value.name.clone(), kind }
    }

    /// Scores inside the graph, whose shape the file does not declare.
    pub(crate) fn inner(name: &str) -> Self {
        Self { name: name.into(), kind: Kind::Tensor { element: Element::FLOAT32, shape: None } }
    }

    /// The name that the exporter gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many numbers it holds for one row, if the file says.
    pub fn width(&self) -> Option<usize> {
        if let Kind::ClassMap { classes, .. } = self.kind {
            return Some(classes);
        }
        let shape = self.shape()?;
        let row = if shape.len() > 1 { &shape[1..] } else { shape };
        row.iter().try_fold(1_usize, |width, dimension| {
            Some(width.saturating_mul(dimension.fixed_size()?))
        })
    }

    pub(crate) fn shape(&self) -> Option<&[Dimension]> {
        match &self.kind {
            Kind::Tensor { shape, .. } => shape.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn element(&self) -> Option<Element> {
        match self.kind {
            Kind::Tensor { element, .. } => Some(element),
            Kind::ClassMap { .. } => Some(Element::FLOAT32),
            Kind::Other => None,
        }
    }

    pub(crate) fn holds_floats(&self) -> bool {
        self.element().is_some_and(Element::is_float)
    }
}

impl fmt::Display for Port {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` ", self.name.escape_debug())?;
        match &self.kind {
            Kind::Tensor { element, shape: None } => {
                write!(formatter, "{} of any shape", element.name())
            }
            Kind::Tensor { element, shape: Some(shape) } => {
                let describe = |dimension: &Dimension| match dimension.fixed_size() {
                    Some(size) => size.to_string(),
                    None if dimension.name.is_empty() => "?".into(),
                    None => dimension.name.escape_debug().to_string(),
                };
                write!(
                    formatter,
                    "{} [{}]",
                    element.name(),
                    shape.iter().map(describe).collect::<Vec<_>>().join(", ")
                )
            }
            Kind::ClassMap { classes, .. } => {
                write!(formatter, "map of {classes} class probabilities")
            }
            Kind::Other => write!(formatter, "(not a tensor)"),
        }
    }
}
