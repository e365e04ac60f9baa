FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm pack

FROM node:24-slim
COPY --from=build /source/tileroom-*.tgz /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends fonts-dejavu-core && rm -rf /var/lib/apt/lists/* \
  && npm install --global /tmp/tileroom-*.tgz && install -d -o node -g node /data
USER node
VOLUME /data
ENV TILEROOM_HOST=0.0.0.0 TILEROOM_DATA=/data/store TILEROOM_LEVELS=/data/levels
EXPOSE 3000
CMD ["tileroom", "serve"]
