FROM node:26-slim AS build
WORKDIR /app
COPY package.json package-lock.json tsconfig.json ./
RUN npm ci --ignore-scripts
COPY src src
COPY commands commands
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:26-slim
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/src/text/locales /app/src/text/locales
RUN install -d -o node -g node /data
USER node
WORKDIR /data
VOLUME /data
ENV SNL_STORE=sqlite:///data/snl.sqlite MALLOC_ARENA_MAX=2
ENTRYPOINT ["node", "--max-semi-space-size=8", "--max-old-space-size=256", "/app/dist/src/cli/main.js"]
CMD ["start"]
