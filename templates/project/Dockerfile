FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
COPY vendor vendor
RUN npm ci
COPY tsconfig.json tsconfig.build.json ./
COPY src src
RUN npm run build && npm prune --omit=dev

FROM node:24-slim
WORKDIR /app
ENV NODE_ENV=production
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# A number, so that Kubernetes can tell that it is not root.
USER 1000:1000
# The Deployment of `espalier manifests` adds the flags.
ENTRYPOINT ["/app/node_modules/.bin/espalier", "run", "/app/dist/operator.js"]
