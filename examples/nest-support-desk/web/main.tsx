import { createRoot } from 'react-dom/client';
import { App } from './app.js';
import './styles/base.css';
import './styles/cards.css';
import './styles/chat.css';
import { restoreTheme } from './theme.js';

restoreTheme();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
