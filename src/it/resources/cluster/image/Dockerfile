ARG BASE
FROM $BASE
COPY . /opt/node/
RUN /opt/node/setup
ENTRYPOINT ["/usr/bin/tini", "--", "/opt/node/boot"]
