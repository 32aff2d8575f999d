# Takes a static binary built outside it: see build-image.
FROM scratch
COPY drop7 /drop7
USER 65532:65532
EXPOSE 7707 7708
ENTRYPOINT ["/drop7"]
CMD ["worker", "--no-mdns", "--metrics", "0.0.0.0:7708"]
