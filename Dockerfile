FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN make build VERSION=$VERSION

# DuckDB needs glibc and libstdc++, which rules out Alpine. curl is for health checks.
FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl libstdc++6 \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --system --uid 10001 trendline \
 && install -d -o trendline /data /archive
COPY --from=build /src/bin/trendline /usr/local/bin/trendline
USER trendline
ENV TRENDLINE_ADDR=:8080 TRENDLINE_DATA_DIR=/data
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s CMD ["curl", "-fsS", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["trendline"]
CMD ["serve"]
