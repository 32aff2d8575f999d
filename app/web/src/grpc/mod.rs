//! The `Adviser` gRPC service.

mod messages;

use std::sync::Arc;

use drop7_core::search::TimeManager;
use drop7_proto::v1::{SolveRequest, SolveResponse, adviser_server::Adviser};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Request, Response, Status};

use crate::searches::{MAX_TIME, Searches};
pub use messages::decode_request;
use messages::encode_advice;

pub(crate) struct Service(pub(crate) Arc<Searches>);

#[tonic::async_trait]
impl Adviser for Service {
    type SolveStream = UnboundedReceiverStream<Result<SolveResponse, Status>>;

    async fn solve(
        &self,
        request: Request<SolveRequest>,
    ) -> Result<Response<Self::SolveStream>, Status> {
        let (position, settings) = decode_request(request.get_ref(), &self.0.settings)?;
        settings
            .check(position.rules().mode())
            .map_err(|error| Status::invalid_argument(error.to_string()))?;
        if settings.time > Some(MAX_TIME) {
            return Err(Status::invalid_argument(format!(
                "a search may take at most {MAX_TIME:?}"
            )));
        }
        let stream = self.0.start(move |search| {
            let reply = |advice: &_, done| Ok(encode_advice(advice, done));
            let time = &mut TimeManager::for_one_move();
            if let Err(error) = search.advise(&position, &settings, time, reply) {
                search.send(Err(Status::unavailable(error.to_string())));
            }
        });
        stream
            .map(Response::new)
            .map_err(|busy| Status::resource_exhausted(busy.to_string()))
    }
}
