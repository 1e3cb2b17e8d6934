FROM python:3.11-slim-bookworm AS build
WORKDIR /source
RUN python -m venv /opt/hereabouts
ENV PATH=/opt/hereabouts/bin:$PATH

# The default PyTorch has CUDA and weighs several GB. Name PyTorch's CPU index here for a small image.
ARG TORCH_INDEX_URL=""
COPY requirements.lock .
RUN pip install --no-cache-dir --constraint requirements.lock ${TORCH_INDEX_URL:+"--extra-index-url=$TORCH_INDEX_URL"} torch

COPY . .
RUN pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim-bookworm
# LightGBM needs OpenMP, and osmium needs Expat.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libexpat1 libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home hereabouts \
    && install -d -o hereabouts -g hereabouts -m 700 /data
COPY --from=build /opt/hereabouts /opt/hereabouts
ENV PATH=/opt/hereabouts/bin:$PATH HEREABOUTS_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/hereabouts
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["hereabouts"]
CMD ["up", "--host", "0.0.0.0"]
