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
      const picture = await storeFrame(hub, session);
      const stored = projects.addRevision(projectId, picture, { kind: 'export', agent: agent.name });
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
