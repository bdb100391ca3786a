# For the nightly run and the API: see docs/installing.md.
FROM python:3.13-slim

COPY . /src
RUN pip install --no-cache-dir "/src[serve,postgres]" \
    && useradd --create-home --uid 1000 jobextract \
    && install -d -o jobextract -m 700 /data
USER jobextract

# Build the shared indexes now, or every new container would.
RUN jobextract -q -w /tmp/sample run sample && rm -r /tmp/sample

ENV JOBEXTRACT_WORKSPACE=/data
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["jobextract"]
CMD ["run"]
