FROM node:24-slim AS build
WORKDIR /opt/agent-run
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /opt/agent-run
COPY --from=build /opt/agent-run/package.json ./
COPY --from=build /opt/agent-run/node_modules node_modules
COPY --from=build /opt/agent-run/dist dist
COPY --from=build /opt/agent-run/packages/widget/dist packages/widget/dist

# The config goes in /app. The default SQLite file is then in /app/.agent-run.
RUN mkdir -p /app/.agent-run && chown node:node /app/.agent-run
WORKDIR /app
VOLUME /app/.agent-run
USER node
ENV NODE_ENV=production
EXPOSE 8787
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8787/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/opt/agent-run/dist/gateway/cli.js"]
CMD ["serve", "--host", "0.0.0.0"]
