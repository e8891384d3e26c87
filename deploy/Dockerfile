# From the repository's root: docker build -f deploy/Dockerfile -t fetchmcp .

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY internal internal
ARG VERSION=v0.0.0-devel
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.releaseVersion=${VERSION}" -o /out/fetchmcp ./cmd/fetchmcp
COPY LICENSE /out/
RUN go run ./internal/dev/dist -notices > /out/NOTICES.txt && mkdir /empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
COPY --from=build --chown=65532:65532 /empty /cache
COPY --from=build --chown=65532:65532 /empty /tmp
USER 65532:65532
ENV MCP_TRANSPORT=http MCP_HOST=0.0.0.0 MCP_PORT=8000 XDG_CACHE_HOME=/cache
EXPOSE 8000
ENTRYPOINT ["/fetchmcp"]
