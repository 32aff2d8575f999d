//! The call that answers a stream of positions.

use drop7_coordinator::{Answer, Batch, BatchError, Question, Stop};
use drop7_core::search::Settings;
use drop7_core::{Column, FullColumn, Position};
use drop7_jobs::wire::{BadMessage, bad};
use drop7_proto::v1::{BatchRequest, BatchResponse, batch_response};
use tokio::runtime::Handle;
use tokio::sync::mpsc::Sender;
use tonic::{Status, Streaming};

use super::messages::{decode_request, decode_settings, encode_advice};
use crate::searches::Searches;

/// The move to grade, or why the request gets no advice. The outer error ends the call.
type Tag = Result<Result<Option<Column>, BadMessage>, Status>;

/// Checks one request of a stream whose search is `settings`.
fn decode(
    request: &BatchRequest,
    settings: &Settings,
) -> Result<(Position, Option<Column>), BadMessage> {
    let asked = request
        .position
        .as_ref()
        .ok_or_else(|| bad("the request has no position"))?;
    let (position, own) = decode_request(asked, settings)?;
    let search = |own: &Settings| (own.objective, own.depth, own.time, own.budget);
    if search(&own) != search(settings) || (request.risk && settings.skips_risk) {
        return Err(bad(
            "the first request sets the search, and this one asks for another",
        ));
    }
    let column = request
        .column
        .map(Column::try_from)
        .transpose()
        .map_err(bad)?;
    match column {
        Some(column) if !position.board().is_open(column) => Err(bad(FullColumn(column))),
        _ => Ok((position, column)),
    }
}

fn encode((tag, answer): (Tag, Option<Answer>)) -> Result<BatchResponse, Status> {
    let advice = answer.as_ref().map(|answer| &answer.advice);
    let (result, loss) = match tag? {
        Ok(column) => (
            advice.map(|own| batch_response::Result::Advice(encode_advice(own, true))),
            advice.and_then(|own| own.loss(column?)),
        ),
        Err(error) => (Some(batch_response::Result::Error(error.to_string())), None),
    };
    Ok(BatchResponse { result, loss })
}

/// Answers `first` and the `rest`, until they end or `stop` is raised. `first` sets the search. It blocks.
pub(super) fn answer(
    first: BatchRequest,
    mut rest: Streaming<BatchRequest>,
    searches: &Searches,
    stop: &Stop,
    responses: &Sender<Result<BatchResponse, Status>>,
) -> Result<(), Status> {
    let asked = first.position.clone().unwrap_or_default();
    let mut settings = decode_settings(&asked, &searches.settings)?;
    settings.skips_risk = !first.risk;
    let runtime = Handle::current();
    let rest = std::iter::from_fn(move || runtime.block_on(rest.message()).transpose());
    let search = settings.clone();
    let question = move |request: Result<BatchRequest, Status>| -> Question<Tag> {
        match request.map(|request| decode(&request, &search)) {
            Ok(Ok((position, column))) => (Ok(Ok(column)), Some(position)),
            failed => (failed.map(|own| own.map(|_| None)), None),
        }
    };
    let questions = std::iter::once(Ok(first)).chain(rest).map(question);
    let batch = Batch::start(&searches.cluster, &settings, questions, stop);
    for answers in batch.map_err(|error| Status::unavailable(error.to_string()))? {
        let answers = answers.map_err(|error| match error {
            BatchError::Tainted => Status::data_loss(error.to_string()),
            _ => Status::unavailable(error.to_string()),
        })?;
        for answer in answers {
            if responses.blocking_send(Ok(encode(answer)?)).is_err() {
                return Ok(());
            }
        }
    }
    Ok(())
}
