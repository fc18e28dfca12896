import { Catalog, type ProjectSummary } from '../../projects/catalog';
import { deleteProject, deleteRevision, existing, makeCurrent, rename, setLocked } from '../../projects/manage';
import { failureOf } from '../../protocol/errors';
import type { FileCenterArguments, FileCenterMethod, FileCenterResult, ProjectInfo } from '../../protocol/file-center';
import type { Hub } from '../context';
import type { Visitor } from './access';
import { diskUse } from './disk-use';
import { nextChange } from './next-change';
import { putBack, sessionsOf } from './put-back';

type Methods = {
  [M in FileCenterMethod]: (
    args: FileCenterArguments<M>,
    caller: Visitor & { signal: AbortSignal },
  ) => FileCenterResult<M> | Promise<FileCenterResult<M>>;
};

/** It brings in every service's adapter, which browsing has no use for. */
const settings = (): Promise<typeof import('../../engines/settings')> => import('../../engines/settings');

export function createMethods(hub: Hub): Methods {
  const { store, home } = hub;
  const catalog = new Catalog(store.database);

  function withTabs(project: ProjectSummary): ProjectInfo {
    const sharedIn = sessionsOf(hub, project.projectId).map(({ entry, grant }) => {
      const agent = hub.agents.list.find(({ agentId }) => agentId === grant.agentId)?.name;
      return { sessionId: entry.sessionId, title: grant.title, origin: grant.origin, agent, since: entry.createdAt };
    });
    return { ...project, sharedIn };
  }

  return {
    nextChange: async ({ seen }, { signal }) => ({ stamp: await nextChange(hub, seen, signal) }),
    projects({ search, limit }) {
      const { items, total } = catalog.search(search, limit);
      return { items: items.map(withTabs), total };
    },
    project({ projectId, limit }) {
      const project = existing(catalog.project(projectId));
      const running = sessionsOf(hub, projectId).flatMap(({ runningEdit }) => runningEdit ?? []);
      return { ...withTabs(project), ...catalog.ends(project), timeline: catalog.timeline(projectId, limit, running) };
    },
    rename: ({ projectId, title }) => rename(store, projectId, title),
    lock: ({ projectId, locked }) => setLocked(store, projectId, locked),
    deleteProject: ({ projectId }) => deleteProject(store, projectId),
    makeCurrent: ({ fileKey }) => makeCurrent(store, fileKey),
    putBack: ({ fileKey, sessionId }) => putBack(hub, fileKey, sessionId),
    deleteRevision: ({ fileKey }) => deleteRevision(store, fileKey),

    usage: ({ limit }) => ({ totals: store.ledger.totals(), runs: store.ledger.runs(limit) }),
    disk: async () => ({ folder: home, ...catalog.pictureBytes(), ...(await diskUse(hub)) }),

    browsers: (_, caller) =>
      hub.pairing.list().map((browser) => ({
        ...browser,
        connected: hub.browsers.has(browser.browserId),
        isOpener: browser.browserId === caller.browserId,
      })),
    unpair({ browserId }) {
      hub.pairing.remove(browserId);
      hub.access.revoke(browserId);
      hub.browsers.expel(browserId);
    },

    async engines() {
      const { listEngineSettings, ENGINE_KINDS } = await settings();
      return listEngineSettings(home).then(
        (engines) => ({ engines, kinds: ENGINE_KINDS }),
        (error: unknown) => ({ engines: [], kinds: ENGINE_KINDS, problem: failureOf(error).message }),
      );
    },
    addEngine: async (entered, { signal }) => void (await (await settings()).addEngine(home, entered, signal)),
    removeEngine: async ({ name }) => (await settings()).removeEngine(home, name),
  };
}
