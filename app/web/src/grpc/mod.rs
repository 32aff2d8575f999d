//! The `Adviser` gRPC service.

mod batch;
mod messages;

use std::sync::Arc;
use std::time::Duration;

use drop7_coordinator::Stop;
use drop7_core::search::TimeManager;
use drop7_proto::v1::adviser_server::Adviser;
use drop7_proto::v1::{BatchRequest, BatchResponse, SolveRequest, SolveResponse};
pub use messages::decode_request;
use messages::encode_advice;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_stream::wrappers::{ReceiverStream, UnboundedReceiverStream};
use tonic::{Request, Response, Status, Streaming};

use crate::searches::Searches;

/// A batch has no time limit, so batches take no search's place.
const MAX_BATCHES: usize = 8;
/// The calls that may wait for a place, and for how long.
const MAX_WAITING: usize = 1024;
const LONGEST_WAIT: Duration = Duration::from_mins(2);
/// The responses that a batch may be ahead of its client.
const RESPONSES_AHEAD: usize = 256;

pub(crate) struct Service {
    searches: Arc<Searches>,
    batches: Arc<Semaphore>,
    waiting: Semaphore,
}

impl Service {
    pub(crate) fn new(searches: Arc<Searches>) -> Self {
        Self {
            searches,
            batches: Arc::new(Semaphore::new(MAX_BATCHES)),
            waiting: Semaphore::new(MAX_WAITING),
        }
    }

    /// Waits for one of `places`. Calls get them in the order that they came.
    async fn wait_for(&self, places: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit, Status> {
        let _waiting = self.waiting.try_acquire().map_err(|_| {
            Status::resource_exhausted(format!(
                "{MAX_WAITING} calls are already waiting their turn"
            ))
        })?;
        let place = tokio::time::timeout(LONGEST_WAIT, Arc::clone(places).acquire_owned()).await;
        place.ok().and_then(Result::ok).ok_or_else(|| {
            Status::resource_exhausted(format!("the call's turn did not come in {LONGEST_WAIT:?}"))
        })
    }
}

#[tonic::async_trait]
impl Adviser for Service {
    type SolveStream = UnboundedReceiverStream<Result<SolveResponse, Status>>;
    type SolveBatchStream = ReceiverStream<Result<BatchResponse, Status>>;

    async fn solve(
        &self,
        request: Request<SolveRequest>,
    ) -> Result<Response<Self::SolveStream>, Status> {
        let (position, settings) = decode_request(request.get_ref(), &self.searches.settings)?;
        let place = self.wait_for(&self.searches.places).await?;
        let replies = self.searches.start_in(place, move |search| {
            let reply = |advice: &_, done| Ok(encode_advice(advice, done));
            let time = &mut TimeManager::for_one_move();
            if let Err(error) = search.advise(&position, &settings, time, reply) {
                search.send(Err(Status::unavailable(error.to_string())));
            }
        });
        Ok(Response::new(replies))
    }

    async fn solve_batch(
        &self,
        request: Request<Streaming<BatchRequest>>,
    ) -> Result<Response<Self::SolveBatchStream>, Status> {
        let place = self.wait_for(&self.batches).await?;
        let searches = Arc::clone(&self.searches);
        let (responses, stream) = mpsc::channel(RESPONSES_AHEAD);
        let client = responses.clone();
        let stop = Stop::default();
        let stopper = stop.clone();
        let work = async move {
            let mut requests = request.into_inner();
            let Some(first) = requests.message().await? else {
                return Ok(());
            };
            let answer = move || batch::answer(first, requests, &searches, &stop, &responses);
            let answered = tokio::task::spawn_blocking(answer).await;
            answered.map_err(|error| Status::internal(error.to_string()))?
        };
        tokio::spawn(async move {
            tokio::select! {
                () = client.closed() => stopper.raise(),
                ended = work => if let Err(status) = ended {
                    let _ = client.send(Err(status)).await;
                }
            }
            drop(place);
        });
        Ok(Response::new(ReceiverStream::new(stream)))
    }
}
