import { prepareProject } from '../changes';
import { assetUrl } from '../http';
import { storeFrame } from '../revisions';
import { inTurn, type Call } from './call';

export function exportPicture(call: Call): Promise<object> {
  const { hub, session, agent } = call;
  const { projects, pictures } = hub.store;
  return inTurn(call, () =>
    session.showing({ action: 'export' }, async () => {
      const projectId = await prepareProject(hub, session);
      const record = { kind: 'export', agent: agent.name } as const;
      const stored = await storeFrame(hub, session, (picture) => projects.addRevision(projectId, picture, record));
      const { fileKey, revision, width, height, hash } = stored;
      return {
        imageKey: fileKey,
        assetUrl: assetUrl(hub, fileKey),
        path: pictures.pathOf(hash),
        revision,
        width,
        height,
      };
    }),
  );
}
