//! Finds the connected patches of a mask.

/// Left, top, right and bottom. The last two are past its end.
pub(crate) type Bounds = [usize; 4];

/// The bounds of each patch of marked samples, in rows of `width`. Marks within `reach` of each
/// other in a row are of one patch.
pub(crate) fn patches(mut is_new: Vec<bool>, width: usize, reach: usize) -> Vec<Bounds> {
    let height = is_new.len() / width;
    let mut found = Vec::new();
    for first in 0..is_new.len() {
        let mut pending = Vec::from_iter(std::mem::take(&mut is_new[first]).then_some(first));
        let mut bounds = [usize::MAX, usize::MAX, 0, 0];
        while let Some(at) = pending.pop() {
            let x = at % width;
            let y = at / width;
            bounds = [
                bounds[0].min(x),
                bounds[1].min(y),
                bounds[2].max(x + 1),
                bounds[3].max(y + 1),
            ];
            let beside =
                (x.saturating_sub(reach)..(x + reach + 1).min(width)).map(|x| y * width + x);
            let near = beside
                .chain(at.checked_sub(width))
                .chain((y + 1 < height).then_some(at + width));
            pending.extend(near.filter(|&at| std::mem::take(&mut is_new[at])));
        }
        if bounds[2] > 0 {
            found.push(bounds);
        }
    }
    found
}
