# Any Debian image whose `python` is 3.11 or later will do.
ARG BASE_IMAGE=python:3.13-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/dasarian \
    && /opt/dasarian/bin/pip install --no-cache-dir --constraint constraints.txt ".[dask,parquet,postgres]"

FROM ${BASE_IMAGE}
# A new named volume takes its owner from this folder.
RUN useradd --uid 10001 --user-group --create-home dasarian \
    && install --directory --owner dasarian --group dasarian /artifacts
COPY --from=build /opt/dasarian /opt/dasarian
ENV PATH=/opt/dasarian/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    DASARIAN_ARTIFACTS=/artifacts
# By number, so that an orchestrator can tell that it is not root.
USER 10001:10001
WORKDIR /home/dasarian
EXPOSE 8000
# The start period leaves time to train the demo on a slow machine.
HEALTHCHECK --interval=15s --timeout=5s --start-period=10m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health/ready'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["dasarian"]
CMD ["serve", "--host", "0.0.0.0"]
