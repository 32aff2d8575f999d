//! Deals, and the columns of plans.
#![no_main]

use std::sync::Arc;

use drop7_core::{Column, Sequence};
use drop7_jobs::planner::{Plan, read_columns, write_columns};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = drop7_text::decode(bytes);
    if let Ok(deal) = text.parse::<Sequence>() {
        assert_eq!(deal.to_string().parse().as_ref(), Ok(&deal));
        let columns = Column::ALL
            .into_iter()
            .cycle()
            .take(deal.discs().len().min(60));
        let _ = Plan::replay(&Arc::new(deal), columns.collect());
    }
    let real = Sequence::real();
    if let Ok(Ok(plan)) = read_columns(&text).map(|columns| Plan::replay(&real, columns)) {
        let written = write_columns(&real, plan.columns());
        assert_eq!(read_columns(&written).ok().as_deref(), Some(plan.columns()));
    }
});
