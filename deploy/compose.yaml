services:
  fetchmcp:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    ports:
      # Set MCP_AUTH_TOKEN before you publish this on another address.
      - "127.0.0.1:8000:8000"
    read_only: true
    # Without a cache, each new worker compiles the PDF engine again.
    tmpfs: ["/cache:uid=65532,gid=65532,mode=700,size=64m"]
    # Large bodies go to temporary files, up to 2 GiB in all.
    volumes: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 15s
    restart: unless-stopped
