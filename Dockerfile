FROM python:3.11-slim AS build
# PyPI's torch brings several gigabytes of GPU libraries. Name an index of CPU builds to leave them out.
ARG TORCH_INDEX=""
WORKDIR /source
RUN python -m venv /opt/onrecord
ENV PATH=/opt/onrecord/bin:$PATH PIP_NO_CACHE_DIR=1
COPY requirements.lock .
RUN if [ -n "$TORCH_INDEX" ]; then \
        pip install --no-deps --index-url "$TORCH_INDEX" "$(grep '^torch==' requirements.lock)"; \
    fi
COPY . .
RUN pip install --constraint requirements.lock .

FROM python:3.11-slim
RUN useradd --system --create-home onrecord && install -d -o onrecord -m 700 /data
COPY --from=build /opt/onrecord /opt/onrecord
ENV PATH=/opt/onrecord/bin:$PATH ONRECORD_HOME=/data/home ONRECORD_CACHE=/data/programs HF_HOME=/data/models
USER onrecord
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["onrecord"]
CMD ["serve", "--host", "0.0.0.0"]
